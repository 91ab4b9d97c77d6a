#include "platforms/msp430/mspdebug.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "boards/parts.hpp"
#include "boards/tools.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::msp430 {
namespace {

constexpr std::string_view kPrompt = "(mspdebug) ";

}  // namespace

std::string find_mspdebug(const BoardConfig& board) {
  std::string path = find_tool(board, "mspdebug");
  if (path.empty()) fail<SetupError>("mspdebug was not found. Install the package of that name.");
  return path;
}

Mspdebug::Mspdebug(const BoardConfig& board, const std::vector<std::string>& arguments,
                   std::function<void()> meanwhile)
    : patience_(board.load_timeout),
      meanwhile_(std::move(meanwhile)),
      errors_(memory_file()),
      file_(memory_file()) {
  Pipe commands, output;
  // Neither it nor readline may take the user's settings.
  Command command = after_settings(board, "INPUTRC=/dev/null TERM=dumb exec mspdebug -n -q", arguments);
  command.descriptors = {
      {0, commands.read.get()}, {1, output.write.get()}, {2, errors_.get()}, {3, file_.get()}};
  process_.emplace(command);
  commands_ = std::move(commands.write);
  output_ = std::move(output.read);
  await(kPrompt);
}

// Lets it give up the probe in good order.
Mspdebug::~Mspdebug() {
  if (running_) process_->signal(SIGINT);
  commands_ = {};
  output_ = {};
  process_->wait(after(2));
}

std::string Mspdebug::ask(const std::string& command) {
  send(command);
  await(kPrompt);
  if (complained()) report("it said");
  return received_;
}

void Mspdebug::ask_with_file(const std::string& command, std::string_view content) {
  checked(ftruncate(file_.get(), 0), "empty mspdebug's file");
  lseek(file_.get(), 0, SEEK_SET);
  write_or_fail(file_.get(), content, "mspdebug's file");
  ask(command + " /proc/self/fd/3");
}

// An interrupt that came before this line would be lost.
void Mspdebug::run() {
  constexpr std::string_view kRunning = "Press Ctrl+C to interrupt...\n";
  send("run");
  await(kRunning);
  if (received_.find(kRunning) == received_.npos) report("it said");
  running_ = true;
}

std::string Mspdebug::halt() {
  if (!running_) return "";
  if (!received_.ends_with(kPrompt)) process_->signal(SIGINT);
  await(kPrompt);
  running_ = false;
  return received_;
}

std::string Mspdebug::follow(Deadline deadline) {
  if (received_.find('\n') == received_.npos) receive(deadline);
  if (received_.ends_with(kPrompt)) running_ = false;
  std::string lines = received_.substr(0, received_.rfind('\n') + 1);
  received_.erase(0, lines.size());
  return lines;
}

// Its drivers also warn of things that do no harm.
bool Mspdebug::complained() const {
  const std::string errors = read_all(errors_.get()).substr(earlier_errors_);
  return std::ranges::any_of(split(errors, '\n'), [](std::string_view line) {
    return !trimmed(line).empty() && line.find("warning") == line.npos;
  });
}

std::uint16_t Mspdebug::program_counter() { return number_after("regs", "PC: "); }

void Mspdebug::end_as_overdue(const Runtime& runtime) {
  halt();
  if (number_after(fmt::format("md {} 1", runtime.block + offsetof(Block, wire_users)), ": ") == 0)
    return report_stop(runtime, kTimeout, program_counter());
  ask(fmt::format("mw {} 01", runtime.block + offsetof(Block, overdue)));
  run();
}

void Mspdebug::report_stop(const Runtime& runtime, Stop cause, std::uint16_t pc) {
  ask(fmt::format("set r12 {}", static_cast<unsigned>(cause)));
  ask(fmt::format("set r13 {}", pc));
  ask("set r2 0");  // The processor may be asleep.
  ask(fmt::format("set r0 {}", runtime.stop));
  run();
}

std::uint16_t Mspdebug::number_after(const std::string& command, std::string_view label) {
  const std::string answer = ask(command);
  const std::size_t place = answer.find(label);
  std::uint32_t number = 0;
  if (place == answer.npos ||
      std::from_chars(&answer[place + label.size()], answer.data() + answer.size(), number, 16).ec !=
          std::errc()) {
    report(fmt::format("it answered \"{}\"", trimmed(answer)));
  }
  return static_cast<std::uint16_t>(number);
}

void Mspdebug::send(const std::string& command) {
  command_ = fmt::format("do `{}`", command.substr(0, command.find(' ')));
  received_.clear();
  earlier_errors_ = read_all(errors_.get()).size();
  write_all(commands_.get(), command + '\n');
}

bool Mspdebug::receive(Deadline deadline) {
  const int ready = wait_for_input({output_.get(), process_->end_event()}, deadline);
  if (ready < 0) return false;
  const std::string more = ready == output_.get() ? read_some(ready) : "";
  if (more.empty()) report("it ended");
  received_ += more;
  return true;
}

void Mspdebug::await(std::string_view words) {
  constexpr double kPortFillsSeconds = 0.002;
  const Deadline deadline = after(patience_);
  while (!received_.ends_with(kPrompt) && received_.find(words) == received_.npos) {
    if (is_past(deadline)) report(fmt::format("no answer in {:.1f} s (see load_timeout)", patience_));
    receive(after(kPortFillsSeconds));
    meanwhile_();
  }
}

void Mspdebug::report(std::string_view trouble) const {
  const std::string errors = read_all(errors_.get()).substr(earlier_errors_);
  std::string message = fmt::format("mspdebug could not {}: {}", command_, trouble);
  for (const std::string_view line : split(last_lines(errors, 10), '\n')) {
    if (!trimmed(line).empty()) message += fmt::format("\n  > {}", trimmed(line));
  }
  if (errors.find("libmsp430.so") != errors.npos) {
    fail<SetupError>("{}\nThe driver tilib needs TI's libmsp430.so. Install it, or set another `driver`.",
                     message);
  }
  if (command_ != "start") throw LinkError(message);
  throw NoTarget(message +
                 "\nCheck the board's power, its USB cable, the right to use it, and `driver` and `cable`.");
}

}  // namespace Accept::msp430
