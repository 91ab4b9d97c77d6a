#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "results/decoder.hpp"
#include "results/old_log.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

struct SplitOptions {
  std::string log;
  double clock_hz = kOldCounterHz;
  std::string folder = ".";
};

// Another run's lines would go unread, since the decoder takes only those from `start` to their end line.
void refuse_other_runs(std::string_view log, std::size_t start, std::string_view mark) {
  const std::size_t end = log.find('\n', log.find(fmt::format("{} end ", mark), start) + 1);
  const std::size_t before = log.substr(0, start).find("ACCEPT-TIME:");
  const std::size_t other = std::min({before, log.find("ACCEPT-TIME:", end), log.find("@accept:", end)});
  if (other != log.npos) {
    fail("line {} belongs to another run. Give each run a file of its own.",
         std::ranges::count(log.substr(0, other), '\n'));
  }
}

// One of our own logs, which may begin with the last lines of the run before.
std::optional<OldLog> split_marked_log(const std::string& text) {
  // A mark begins with a newline, which the first line may have lost.
  const std::string log = '\n' + text + (text.ends_with('\n') ? "" : "\n");
  constexpr std::size_t kTokenDigits = 16, kMarkSize = sizeof wire::kMark - 1;
  for (std::size_t mark = 0; (mark = log.find(wire::kMark, mark)) != log.npos; ++mark) {
    if (!std::string_view(log)
             .substr(std::min(mark + kMarkSize + kTokenDigits, log.size()))
             .starts_with(" start "))
      continue;
    const std::uint64_t token = std::strtoull(&log[mark + kMarkSize], nullptr, 16);
    Transcript run = decode(token, log);
    // The checksum tells whether the returns were the program's or an editor's.
    if (!run.damage.empty()) run = decode(token, replace_all(log, "\r\n", "\n"));
    if (!run.damage.empty()) fail("the log is not as the board sent it: {}", run.damage);
    if (!run.ending) fail("the log ends before the run does");
    refuse_other_runs(log, mark, std::string_view(log).substr(mark, kMarkSize + kTokenDigits));
    OldLog parts{run.text, {}, static_cast<unsigned>(run.regions)};
    if (run.regions > 0)
      parts.seconds = static_cast<double>(run.region_ticks) / static_cast<double>(run.ticks_per_second);
    return parts;
  }
  return {};
}

void split_log(const SplitOptions& options) {
  const std::string log = read_file(options.log);
  std::optional<OldLog> marked = split_marked_log(log);
  if (!marked) marked = split_marked_log(without_time_stamps(log));
  const OldLog parts = marked ? *marked : split_old_log(log, options.clock_hz);
  const fs::path output = fs::path(options.folder) / "output.txt",
                 time = fs::path(options.folder) / kTimeFile;
  if (std::error_code absent; fs::equivalent(options.log, output, absent)) {
    fail("the log is {} itself, and would be lost. Choose another folder with -o.", output.native());
  }
  replace_file(output, parts.output);
  if (parts.may_be_cut)
    fmt::print(stderr, "accept: the log ends within its last time line, so that count may be cut short.\n");
  if (parts.seconds) {
    replace_file(time, fmt::format("{:.9f}\n", *parts.seconds));
    fmt::print("{:.9f} s in {} region{}\n", *parts.seconds, parts.regions, parts.regions == 1 ? "" : "s");
  } else {
    fs::remove(time);
    fmt::print("The log has no ACCEPT-TIME line, so there is no {}.\n", kTimeFile);
  }
}

}  // namespace

void add_split_command(CLI::App& app) {
  const auto options = std::make_shared<SplitOptions>();
  CLI::App* const command =
      app.add_subcommand("split", "Turn a minicom log into output.txt and accept_time.txt");
  command->add_option("log", options->log, "The serial log")->required();
  command->add_option("--clock", options->clock_hz, "The tick counter's rate in Hz (default 111111111)")
      ->check(CLI::Range(1.0, 1e12));
  command->add_option("-o,--output", options->folder, "The folder to write in (default: this one)");
  command->callback([options] { split_log(*options); });
}

}  // namespace Accept
