// The lines of a serial log, without what the serial line and the terminal add.
#pragma once

#include "results/log_reader.hpp"

namespace Accept {

// Drops NULs and escape sequences. CR, LF, CR LF, CR CR LF and Xilinx's LF CR each become one "\n".
class TerminalFilter {
 public:
  void feed(std::string_view bytes, std::string& text);
  void finish(std::string& text);

 private:
  enum class State { kText, kAfterLineFeed, kAfterReturns, kEscape, kCharacterSet, kControlSequence, kTitle };

  char* take(char c, char* out);
  static State after_escape_byte(State state, char c);

  State state_ = State::kText;
  std::size_t returns_ = 0;  // Each ends a line, unless a line feed follows.
};

// A line, or a part of a long one.
struct LogLine {
  std::string_view text;
  std::string_view with_lookahead;  // Reaches into the next part, so that a search misses no short word.
  std::uint64_t number = 0;
  bool is_first_part = true;
  bool is_last_part = true;
  bool lacks_line_end = false;
};

class LogLines {
 public:
  explicit LogLines(const LogSource& source) : reader_(source) {}

  // It lasts until the next call. Null at the end.
  const LogLine* next();

 private:
  void refill();
  bool take_line();

  LogReader reader_;
  TerminalFilter filter_;
  std::string buffer_;
  std::string_view unread_;
  LogLine line_;
  bool has_read_all_ = false;
  bool has_seen_text_ = false;
};

}  // namespace Accept
