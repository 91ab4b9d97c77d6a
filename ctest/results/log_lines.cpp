#include "results/log_lines.hpp"

#include <algorithm>
#include <utility>

#include "support/byte_order_mark.hpp"

namespace Accept {
namespace {

constexpr std::size_t kPartSize = 8192, kLookahead = 256, kLongestWholeLine = kPartSize + kLookahead;
constexpr std::size_t kMostReturnsInLineEnd = 64;

bool is_only_nuls(std::string_view bytes) {
  return bytes.starts_with('\0') && bytes.substr(1) == bytes.substr(0, bytes.size() - 1);
}

// A reset pulls the line low for a moment, which a UART reads as a byte of zeros below ones. Most of those
// can also begin a character, so they count as junk only before one that cannot, or as a whole line.
std::string_view without_reset_junk(std::string_view line) {
  const auto ascii = std::ranges::find_if(line, [](char c) { return c >= ' ' && c <= '~'; });
  line.remove_prefix(std::string_view(line.begin(), ascii).find_last_of("\xFE\xFF") + 1);
  const bool is_all_junk = line.find_first_not_of("\x80\xC0\xE0\xF0\xF8\xFC") == line.npos;
  return is_all_junk ? line.substr(line.size()) : without_byte_order_mark(line);
}

}  // namespace

void TerminalFilter::feed(std::string_view bytes, std::string& text) {
  if (is_only_nuls(bytes)) return;
  const std::size_t size = text.size();
  text.resize(size + returns_ + bytes.size());
  char* out = text.data() + size;
  for (const char* in = bytes.data(), * const end = in + bytes.size(); in != end;) {
    if (state_ == State::kText) {
      while (in != end && static_cast<unsigned char>(*in) >= ' ') *out++ = *in++;
    }
    if (in != end) out = take(*in++, out);
  }
  text.resize(out - text.data());
}

void TerminalFilter::finish(std::string& text) { text.append(std::exchange(returns_, 0), '\n'); }

char* TerminalFilter::take(char c, char* out) {
  using enum State;
  if (c == '\0') return out;
  const State before = state_;
  state_ = kText;
  if (c == '\n') {
    if (before != kAfterReturns) state_ = kAfterLineFeed;
    returns_ = 0;
    *out++ = '\n';
  } else if (c == '\r') {
    if (before == kAfterLineFeed) return out;
    state_ = kAfterReturns;
    if (returns_ == kMostReturnsInLineEnd) {
      *out++ = '\n';
    } else {
      ++returns_;
    }
  } else {
    for (; returns_ > 0; --returns_) *out++ = '\n';
    if (c == '\x1B') {
      state_ = kEscape;
    } else if (before == kText || before == kAfterLineFeed || before == kAfterReturns) {
      *out++ = c;
    } else {
      state_ = after_escape_byte(before, c);
    }
  }
  return out;
}

TerminalFilter::State TerminalFilter::after_escape_byte(State state, char c) {
  using enum State;
  const auto is_among = [c](std::string_view bytes) { return bytes.find(c) != bytes.npos; };
  if (state == kTitle) return c == '\a' ? kText : kTitle;
  if (state == kControlSequence) return is_among("0123456789;:?<=>! ") ? kControlSequence : kText;
  if (state == kEscape && c == ']') return kTitle;
  if (state == kEscape && c == '[') return kControlSequence;
  return is_among("()*+#%") ? kCharacterSet : kText;
}

const LogLine* LogLines::next() {
  while (take_line()) {
    if (has_seen_text_ || line_.text.empty()) return &line_;
    const std::size_t junk = line_.text.size() - without_reset_junk(line_.text).size();
    line_.text.remove_prefix(junk);
    line_.with_lookahead.remove_prefix(junk);
    has_seen_text_ = !line_.with_lookahead.empty();
    if (has_seen_text_) return &line_;
  }
  return nullptr;
}

void LogLines::refill() {
  buffer_.erase(0, buffer_.size() - unread_.size());
  while (!has_read_all_ && buffer_.size() <= kLongestWholeLine) {
    const std::string_view piece = reader_.next();
    filter_.feed(piece, buffer_);
    has_read_all_ = piece.empty();
    if (has_read_all_) filter_.finish(buffer_);
  }
  unread_ = buffer_;
}

bool LogLines::take_line() {
  if (unread_.size() <= kLongestWholeLine && !has_read_all_) refill();
  if (unread_.empty()) return false;
  const std::string_view window = unread_.substr(0, kLongestWholeLine + 1);
  const std::size_t end = window.find('\n');
  line_.is_first_part = line_.is_last_part;
  line_.number += line_.is_first_part;
  line_.is_last_part = end != window.npos || window.size() <= kLongestWholeLine;
  line_.lacks_line_end = end == window.npos && line_.is_last_part;
  line_.with_lookahead = window.substr(0, end);
  line_.text = line_.is_last_part ? line_.with_lookahead : window.substr(0, kPartSize);
  unread_.remove_prefix(line_.text.size() + (end != window.npos));
  return true;
}

}  // namespace Accept
