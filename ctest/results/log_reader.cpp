#include "results/log_reader.hpp"

#include <iconv.h>

#include "results/log_syntax.hpp"
#include "support/byte_order_mark.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

std::string head_of(const LogSource& source) {
  std::string head;
  for (std::string_view piece; head.size() < kLogPieceSize && !(piece = source(head.size())).empty();)
    head += piece.substr(0, kLogPieceSize - head.size());
  return head;
}

bool has_either_prefix(std::string_view text) {
  return find_time_prefix(text) != text.npos || text.find(kRuntimePrefix) != text.npos;
}

// A reset can put the two bytes of a byte-order mark on the line, so the text after them has to agree.
bool is_utf16(std::string_view head) {
  if (!has_utf16_byte_order_mark(head) || has_either_prefix(head)) return false;
  if (has_either_prefix(replace_all(head, {"\0", 1}, ""))) return true;

  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  const auto is_ascii = [&](char c) { return (c >= ' ' && c <= '~') || c == '\t' || ends_line(c); };
  const bool is_big_endian = head[0] == '\xFE';
  // A pair of bytes is one ASCII character in UTF-16 (wide), or two in 8 bits (narrow), or neither.
  std::size_t wide = 0, narrow = 0, neither = 0, wide_line_ends = 0, narrow_line_ends = 0;
  for (std::size_t i = 2; i + 1 < head.size(); i += 2) {
    const char low = head[i + is_big_endian], high = head[i + !is_big_endian];
    if (high == 0) {
      wide += is_ascii(low);
      wide_line_ends += ends_line(low);
    } else if (is_ascii(low) && is_ascii(high)) {
      ++narrow;
      narrow_line_ends += ends_line(low) || ends_line(high);
    } else {
      ++neither;
    }
  }
  if (wide > narrow) return true;
  if (wide_line_ends == 0) return false;
  if (4 * neither >= narrow) return true;  // Only some Chinese and Japanese characters look narrow.
  if (narrow_line_ends > wide_line_ends) return false;
  fail(
      "the log may be UTF-16, or its first two bytes may be junk from a reset. Save it as UTF-8, or remove "
      "them.");
}

}  // namespace

LogReader::LogReader(const LogSource& source) : source_(source) {
  const std::string head = head_of(source);
  offset_ = head.size() - without_byte_order_mark(head).size();
  if (!is_utf16(head)) return;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  checked(reinterpret_cast<std::intptr_t>(converter), "convert UTF-16");
  converter_ = {converter, iconv_close};
}

std::string_view LogReader::next() {
  if (!converter_) return next_bytes();
  for (std::string_view bytes; !(bytes = next_bytes()).empty();) {
    convert(bytes);
    if (!converted_.empty()) return converted_;
  }
  if (!unconverted_.empty()) fail("the log is UTF-16, and is cut short within its last character");
  return {};
}

std::string_view LogReader::next_bytes() {
  const std::string_view bytes = source_(offset_);
  offset_ += bytes.size();
  return bytes;
}

void LogReader::convert(std::string_view bytes) {
  // Any ASCII text is also valid UTF-16, so a time line that was appended in 8 bits would be lost.
  recent_.erase(0, recent_.size() - std::min(recent_.size(), kTimePrefix.size())) += bytes;
  if (has_either_prefix(recent_)) fail("the log begins as UTF-16 and goes on as 8-bit text");

  unconverted_ += bytes;
  converted_.resize(2 * unconverted_.size());
  char *in = unconverted_.data(), *out = converted_.data();
  std::size_t in_left = unconverted_.size(), out_left = converted_.size();
  if (iconv(converter_.get(), &in, &in_left, &out, &out_left) == SIZE_MAX && errno != EINVAL)
    fail("the log begins as UTF-16 and is not UTF-16 at byte {}", offset_ - in_left);
  unconverted_.erase(0, unconverted_.size() - in_left);
  converted_.resize(converted_.size() - out_left);
}

}  // namespace Accept
