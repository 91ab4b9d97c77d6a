#include "metrics/scanner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/byte_order_mark.hpp"

namespace Accept {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) || c == '_'; }
bool is_blank(char c) { return std::isspace(static_cast<unsigned char>(c)); }

// By rank: a line of semicolons may have commas within its cells.
constexpr std::string_view kCellSeparators = "\t;|,";

// How much of the text has this shape, where 0 is a digit, 9 one or two, and * any number. 0 if it does not.
std::size_t length_of_shape(const char* text, std::string_view shape) {
  const char* next = text;
  for (const char wanted : shape) {
    if (wanted == '*') {
      while (is_digit(*next)) ++next;
    } else if (is_digit(wanted) ? !is_digit(*next) : *next != wanted) {
      return 0;
    } else {
      next += wanted == '9' && is_digit(next[1]) ? 2 : 1;
    }
  }
  return is_digit(*next) ? 0 : next - text;
}

std::size_t length_of_stamp(const char* text) {
  if (!is_digit(*text)) return 0;
  const char* after_digits = text;
  while (is_digit(*after_digits)) ++after_digits;
  if (std::string_view("-/.:").find(*after_digits) == std::string_view::npos) return 0;
  for (const char* shape : {"0000-00-00T9:00:00.0*", "0000-00-00T9:00:00", "0000-00-00", "0000/9/9",
                            "9/9/0000", "9.9.0000", "9:00:00.0*", "9:00:00"}) {
    if (const std::size_t length = length_of_shape(text, shape)) return length;
  }
  return 0;
}

// 0 if the text does not begin with a number. "info" and "nano" are none.
std::size_t length_of_number(const char* text, std::optional<double>& number) {
  char* after = nullptr;
  const double value = std::strtod(text, &after);
  if (after == text || (!std::isfinite(value) && (is_letter(*after) || is_digit(*after)))) return 0;
  number = value;
  return after - text;
}

// Letters and digits, up to a number that has a decimal point, as in X10.5.
const char* end_of_name(const char* text) {
  while (is_letter(*text) || is_digit(*text)) {
    if (is_letter(*text++) && length_of_shape(text, "0*.0*")) break;
  }
  return text;
}

std::string significant_digits(std::string_view number) {
  const bool is_hexadecimal = number.find_first_of("xX") != number.npos;
  std::string digits;
  for (const char c : number.substr(0, number.find_first_of(is_hexadecimal ? "pP" : "eE"))) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isxdigit(byte) && (c != '0' || !digits.empty())) digits += static_cast<char>(std::tolower(byte));
  }
  return digits.erase(digits.find_last_not_of('0') + 1);
}

}  // namespace

bool have_same_digits(const Token& left, const Token& right) {
  if (left.spelling == right.spelling) return true;
  const std::string digits = significant_digits(left.spelling);
  const bool is_out_of_range = !std::isnormal(*left.number) && !digits.empty() && is_digit(digits[0]);
  return digits == significant_digits(right.spelling) && !is_out_of_range;
}

bool is_stamp(std::string_view word) { return length_of_stamp(word.data() + word.starts_with('[')) > 0; }

Scanner::Scanner(const std::string& text, bool as_words)
    : rest_(without_byte_order_mark(text)), as_words_(as_words), name_end_(text.data()) {
  begin_line();
}

void Scanner::begin_line() {
  ++line_;
  line_text_ = {rest_.begin(), std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; })};
  is_counting_ = false;
}

Token Scanner::next() {
  while (!rest_.empty() && is_blank(rest_[0])) {
    const bool ends_line = rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"));
    rest_.remove_prefix(1);
    if (ends_line) begin_line();
  }
  Token token{.spelling = {}, .number = {}, .line = line_, .line_text = line_text_};
  token_start_ = rest_.data();
  if (rest_.empty()) return token;
  token.spelling = rest_.substr(0, as_words_ ? scan_word(token) : scan_number_or_text(token));
  rest_.remove_prefix(token.spelling.size());
  return token;
}

std::size_t Scanner::scan_word(Token& token) const {
  const auto ends_word = [](char c) {
    return is_blank(c) || kCellSeparators.find(c) != kCellSeparators.npos;
  };
  const auto length = static_cast<std::size_t>(std::ranges::find_if(rest_, ends_word) - rest_.begin());
  token.kind = length == 0 ? Token::Kind::kText : Token::Kind::kValue;
  // A hash such as 123e4567 is a word, and no infinity.
  if (length > 0 && (length_of_number(rest_.data(), token.number) != length ||
                     (std::isinf(*token.number) && is_digit(rest_[length - 1])))) {
    token.number.reset();
  }
  return std::max<std::size_t>(length, 1);
}

std::size_t Scanner::scan_number_or_text(Token& token) {
  if (rest_.data() >= name_end_) {
    token.kind = Token::Kind::kStamp;
    if (const std::size_t length = length_of_stamp(rest_.data())) return length;
    token.kind = Token::Kind::kValue;
    if (const std::size_t length = length_of_number(rest_.data(), token.number)) return length;
    name_end_ = end_of_name(rest_.data());
  }
  token.kind = Token::Kind::kText;
  return 1;
}

unsigned Scanner::column() {
  if (!std::exchange(is_counting_, true)) {
    const auto* const found =
        std::ranges::find_if(kCellSeparators, [&](char c) { return line_text_.find(c) != line_text_.npos; });
    separator_ = found == kCellSeparators.end() ? ' ' : *found;
    // An indent, or a table's left border, begins no column.
    const bool has_margin = separator_ == '\t' || separator_ == '|';
    counted_ = has_margin ? std::min(line_text_.find_first_not_of("\t |"), line_text_.size()) : 0;
    column_ = separator_ == ' ' ? 0 : 1;
    in_quotes_ = false;
  }
  for (; counted_ < line_text_.size() && &line_text_[counted_] <= token_start_; ++counted_) {
    const char c = line_text_[counted_];
    const bool begins_word = !is_blank(c) && (counted_ == 0 || is_blank(line_text_[counted_ - 1]));
    if (!in_quotes_) column_ += separator_ == ' ' ? begins_word : c == separator_;
    if (c == '"') in_quotes_ = !in_quotes_;
  }
  return column_;
}

}  // namespace Accept
