// Serial logs of programs that were built for ACCEPT's own runtime, which prints "ACCEPT-TIME: <ticks>".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace Accept {

// The FPGA counter's rate under ACCEPT's ps7_init_111.tcl.
constexpr double kOldCounterHz = 111'111'111;

struct OldLog {
  std::string output;  // Every other line, each ending in "\n".
  std::optional<double> seconds;
  unsigned regions = 0;
};

// Takes the log as terminal programs and editors save it: with any line ends, a byte-order mark,
// UTF-16, time stamps, escape sequences or NULs. Fails on a time line that is damaged.
OldLog split_old_log(std::string_view log, double clock_hz);

}  // namespace Accept
