// Serial logs of programs that were built for ACCEPT's own runtime, which prints "ACCEPT-TIME: <ticks>".
#pragma once

#include <optional>

#include "results/log_reader.hpp"

namespace Accept {

// The rate of the counter in ACCEPT's own set-up.
constexpr double kOldCounterHz = 111'111'111;

struct LogTime {
  std::optional<double> seconds;
  std::uint64_t regions = 0;
};

// Sums the time lines and passes on every other line, in constant memory. Takes the log as terminal programs
// and editors save it: with any line ends, a byte-order mark, UTF-16, time stamps, escape sequences or NULs.
// Takes one run of Accept's own runtime too. Fails on a time line that is damaged or may be cut short.
LogTime split_log(const LogSource& source, double clock_hz, const TextSink& sink);

struct OldLog : LogTime {
  std::string output;  // Every other line, each ending in "\n".
};

// For all that a program without Accept's runtime has sent. Nothing is cut off, so it needs no last line end.
OldLog split_old_log(std::string_view log, double clock_hz);

}  // namespace Accept
