#include "training/words.hpp"

#include <cfloat>
#include <charconv>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::training {
namespace {

template <class Number>
bool parse_whole_word(std::string_view word, Number& number) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto parsed = std::from_chars(word.data(), word.data() + word.size(), number);
  return parsed.ec == std::errc{} && parsed.ptr == word.data() + word.size();
}

}  // namespace

Words::Words(std::string_view text, std::string_view separators) : text_(text), separators_(separators) {
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF"))
    fail("the text is UTF-16. Save it as UTF-8.");
  if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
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
  while (length < text_.size() && !separates(text_[length]) && text_[length] != '#') ++length;
  return text_.substr(0, length);
}

std::string_view Words::next(std::string_view expected) {
  const std::string_view word = peek();
  if (word.empty()) fail("line {}: expected {}, but the file ends", line_, expected);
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
  float number = 0;
  if (parse_whole_word(word, number) && std::isfinite(number)) return number;
  double tiny = 0;
  if (parse_whole_word(word, tiny) && std::abs(tiny) < FLT_MIN) return 0;
  refuse(
      word.find(',') == word.npos ? "a finite number" : "numbers with decimal points and spaces between them",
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
