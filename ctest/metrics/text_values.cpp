#include "metrics/text_values.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "metrics/scanner.hpp"
#include "support/error.hpp"

namespace Accept {
namespace {

// The part of a token's line that lies around it.
std::string quoted_line(const Token& token) {
  constexpr std::size_t kReach = 60;
  if (token.kind == Token::Kind::kEnd) return "(the output has ended)";
  const auto offset = static_cast<std::size_t>(token.spelling.data() - token.line_text.data());
  const std::size_t first = offset - std::min(offset, kReach);
  return fmt::format("{}{}{}", first > 0 ? "..." : "", token.line_text.substr(first, 2 * kReach),
                     first + 2 * kReach < token.line_text.size() ? "..." : "");
}

[[noreturn]] void refuse(std::string_view why, const Token& exact, const Token& got) {
  fail("{}\n  precise, line {}: {}\n  variant, line {}: {}", why, exact.line, quoted_line(exact), got.line,
       quoted_line(got));
}

// Digits after a comma, in a place that no table of whole numbers has them: 3,05 or 3,5;2,25.
bool follows_decimal_comma(const Token& token) {
  const std::string_view before(token.line_text.data(), token.spelling.data()), digits = token.spelling;
  if (before.size() < 2 || !before.ends_with(',') ||
      !std::isdigit(static_cast<unsigned char>(before.end()[-2])) ||
      digits.find_first_not_of("0123456789") != digits.npos) {
    return false;
  }
  constexpr std::size_t kLongestCell = 40;
  const std::size_t reach = std::min(before.size(), kLongestCell);
  return (digits.size() > 1 && digits[0] == '0') ||
         token.line_text.substr(before.size() - reach, reach + kLongestCell).find(';') != digits.npos;
}

// Two letters in a row, which no decimal number has.
bool has_words(std::string_view line) {
  const auto is_letter = [](unsigned char c) { return std::isalpha(c) || c > 127; };
  return std::ranges::adjacent_find(line, [&](char a, char b) { return is_letter(a) && is_letter(b); }) !=
         line.end();
}

// Stamps all stand as one number, which makes their column a key.
double number_for(const Token& token) {
  if (token.number) return *token.number;
  if (is_stamp(token.spelling)) return 0;
  return std::ldexp(static_cast<double>(std::hash<std::string_view>()(token.spelling)), -64);
}

class Pairing {
 public:
  Pairing(const std::string& precise, const std::string& approximate, bool as_words,
          const std::vector<unsigned>& columns)
      : precise_(precise, as_words),
        approximate_(approximate, as_words),
        as_words_(as_words),
        columns_(columns.begin(), columns.end()),
        unseen_columns_(columns_) {}

  std::vector<TextValue> run() {
    for (;;) {
      const Token exact = precise_.next(), got = approximate_.next();
      if (exact.kind != got.kind) refuse_other_form(exact, got);
      if (exact.kind == Token::Kind::kEnd) break;
      if (exact.kind == Token::Kind::kValue) {
        add(exact, got);
      } else if (exact.spelling != got.spelling && exact.kind == Token::Kind::kText) {
        refuse(kTextDiffers, exact, got);
      } else if (exact.spelling != got.spelling && is_chosen()) {
        refuse("a date or time differs. If it may, name the results with COLUMNS.", exact, got);
      }
    }
    end_row();
    if (!values_.empty() && !unseen_columns_.empty())
      fail("COLUMNS names column {}, and no line has a value there", *unseen_columns_.begin());
    return std::move(values_);
  }

 private:
  static constexpr char kTextDiffers[] = "the text around its values differs from the precise one's";

  bool is_chosen() { return columns_.empty() || columns_.contains(precise_.column()); }

  void add(const Token& exact, const Token& got) {
    const bool starts_row = std::exchange(row_line_, exact.line) != exact.line;
    if (starts_row) end_row();
    const bool variant_starts_row = std::exchange(variant_line_, got.line) != got.line;
    if (starts_row != variant_starts_row && !first_shift_) first_shift_.emplace(exact, got);

    TextValue value{number_for(exact), number_for(got), starts_row, starts_row && has_words(exact.line_text),
                    is_chosen() ? Role::kResult : Role::kLeftOut};
    if (!columns_.empty()) unseen_columns_.erase(precise_.column());
    const bool agree =
        exact.number && got.number ? have_same_digits(exact, got) : exact.spelling == got.spelling;
    if (value.exact == value.got && !agree) value.got = std::nextafter(value.exact, value.exact > 0 ? 0 : 1);
    if (!as_words_ && value.role == Role::kResult && exact.spelling != got.spelling &&
        (follows_decimal_comma(exact) || follows_decimal_comma(got))) {
      refuse("a number seems to have a comma in it. Print numbers with a decimal point and no other mark.",
             exact, got);
    }
    values_.push_back(value);
  }

  void end_row() {
    const auto first =
        values_.begin() + static_cast<std::ptrdiff_t>(std::exchange(row_start_, values_.size()));
    if (std::ranges::count(first, values_.end(), Role::kResult, &TextValue::role) > 0) return;
    for (auto value = first; value != values_.end(); ++value) value->role = Role::kOutsideTable;
  }

  // A value that is missing shows only at the end. The place where the lines parted is the likelier cause.
  [[noreturn]] void refuse_other_form(const Token& exact, const Token& got) {
    const auto count_values = [&](Scanner& scanner, Token token) {
      std::size_t count = values_.size();
      for (; token.kind != Token::Kind::kEnd; token = scanner.next())
        count += token.kind == Token::Kind::kValue;
      return count;
    };
    const std::size_t wanted = count_values(precise_, exact), found = count_values(approximate_, got);
    if (wanted == found) refuse(kTextDiffers, exact, got);
    const auto [left, right] = first_shift_.value_or(std::pair(exact, got));
    refuse(fmt::format("the output has {} values and the precise one {}", found, wanted), left, right);
  }

  Scanner precise_, approximate_;
  const bool as_words_;
  const std::set<unsigned> columns_;
  std::set<unsigned> unseen_columns_;
  std::vector<TextValue> values_;
  std::size_t row_start_ = 0, row_line_ = 0, variant_line_ = 0;
  std::optional<std::pair<Token, Token>> first_shift_;
};

}  // namespace

std::vector<TextValue> pair_values(const std::string& precise, const std::string& approximate, bool as_words,
                                   const std::vector<unsigned>& columns) {
  return Pairing(precise, approximate, as_words, columns).run();
}

}  // namespace Accept
