#include "training/words.hpp"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "support/byte_order_mark.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::training {
namespace {

constexpr std::size_t kLongestWord = 4096;

template <class Number>
bool parse_whole_word(std::string_view word, Number& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number);
  return parsed.ec == std::errc{} && parsed.ptr == word.data() + word.size();
}

}  // namespace

Words::Words(std::string_view text, std::string_view separators)
    : text_(without_byte_order_mark(text)), separators_(separators) {
  if (has_utf16_byte_order_mark(text)) fail("the text is UTF-16. Save it as UTF-8.");
}

bool Words::separates(char c) const {
  return c == ' ' || (c >= '\t' && c <= '\r') ||
         (!separators_.empty() && separators_.find(c) != separators_.npos);
}

bool Words::at_end() {
  for (bool in_comment = false; !text_.empty(); text_.remove_prefix(1)) {
    if (text_[0] == '\n' || text_[0] == '\r') {
      line_ += text_.starts_with("\r\n") ? 0 : 1;
      in_comment = false;
    } else if (text_[0] == '#') {
      in_comment = true;
    } else if (!in_comment && !separates(text_[0])) {
      return false;
    }
  }
  return true;
}

std::string_view Words::peek() {
  if (at_end()) return {};
  std::size_t length = 1;
  const auto is_digit = [&](std::size_t i) { return i < text_.size() && text_[i] >= '0' && text_[i] <= '9'; };
  for (; length < text_.size() && text_[length] != '#'; ++length) {
    const bool is_decimal_comma = decimal_commas_ && text_[length] == ',' && is_digit(length + 1);
    if (separates(text_[length]) && !is_decimal_comma) break;
  }
  return text_.substr(0, length);
}

std::string_view Words::next(std::string_view expected) {
  const std::string_view word = peek();
  if (word.empty()) fail("line {}: expected {}, but the file ends", line_, expected);
  if (word.size() > kLongestWord) refuse(expected, word);
  text_.remove_prefix(word.size());
  return word;
}

void Words::expect(std::string_view keyword) {
  const std::string expected = fmt::format("\"{}\"", keyword);
  const std::string_view word = next(expected);
  if (canonical_name(word) != canonical_name(keyword)) refuse(expected, word);
}

float Words::number() {
  const std::string_view word = next("a number");
  std::string with_point;
  if (decimal_commas_) std::ranges::replace(with_point = word, ',', '.');
  const std::string_view digits = decimal_commas_ ? with_point : word;
  float number = 0;
  if (parse_whole_word(digits, number) && std::isfinite(number)) return number;
  double tiny = 0;
  if (parse_whole_word(digits, tiny) && std::abs(tiny) < FLT_MIN) return 0;
  refuse(digits.find(',') == word.npos ? "a finite number"
                                       : "numbers with decimal points, not commas, and spaces between them",
         word);
}

std::size_t Words::count(std::string_view expected) {
  const std::string_view word = next(expected);
  std::size_t count = 0;
  if (!parse_whole_word(word, count)) refuse(expected, word);
  return count;
}

void Words::refuse(std::string_view expected, std::string_view found) const {
  std::string shown(found.substr(0, 40));
  for (char& c : shown) c = c < ' ' || c > '~' ? '?' : c;
  fail("line {}: expected {}, but found \"{}\"", line_, expected, shown);
}

}  // namespace Accept::training
