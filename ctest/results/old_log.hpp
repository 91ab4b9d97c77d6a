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
  bool may_be_cut = false;  // It ends within a time line, which may have had more digits.
};

// Takes the log as terminal programs and editors save it: with any line ends, a byte-order mark,
// UTF-16, time stamps, escape sequences or NULs. Fails on a time line that is damaged.
OldLog split_old_log(std::string_view log, double clock_hz);

// The log without what terminals and editors add, for one that has a time stamp on every line.
std::string without_time_stamps(std::string_view log);

}  // namespace Accept
