#include <fmt/core.h>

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

// One of our own logs, which may begin with the last lines of the run before.
std::optional<OldLog> split_marked_log(const std::string& log) {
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
    OldLog parts{run.text, {}, static_cast<unsigned>(run.regions)};
    if (run.regions > 0)
      parts.seconds = static_cast<double>(run.region_ticks) / static_cast<double>(run.ticks_per_second);
    return parts;
  }
  return {};
}

void split_log(const SplitOptions& options) {
  const std::string log = read_file(options.log);
  const std::optional<OldLog> marked = split_marked_log(log.ends_with('\n') ? log : log + '\n');
  const OldLog parts = marked ? *marked : split_old_log(log, options.clock_hz);
  const fs::path output = fs::path(options.folder) / "output.txt",
                 time = fs::path(options.folder) / kTimeFile;
  if (std::error_code absent; fs::equivalent(options.log, output, absent)) {
    fail("the log is {} itself, and would be lost. Choose another folder with -o.", output.native());
  }
  replace_file(output, parts.output);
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
