// Cuts a program's text into values and what stands between them. Only white space is passed over.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace Accept {

struct Token {
  enum class Kind {
    kEnd,
    kText,   // One character.
    kStamp,  // A date or a time of day.
    kValue,
  };

  Kind kind = Kind::kEnd;
  std::string_view spelling;
  std::optional<double> number;  // Of a value that is one.
  std::size_t line = 1;
  std::string_view line_text;
};

// Whether two numbers that are one double are the same to their last digit.
bool have_same_digits(const Token& left, const Token& right);

class Scanner {
 public:
  // With `as_words`, every word is a value, and otherwise only the numbers are. The text must outlive it.
  Scanner(const std::string& text, bool as_words);

  Token next();

  // That of the last token, counted from 1.
  unsigned column();

 private:
  void begin_line();
  std::size_t scan_word(Token& token) const;
  std::size_t scan_number_or_text(Token& token);

  std::string_view rest_;  // A NUL follows it.
  const bool as_words_;
  std::size_t line_ = 0;
  std::string_view line_text_;
  const char* token_start_ = nullptr;
  const char* name_end_;  // Digits before this belong to a name, as in float32.

  bool is_counting_ = false;
  std::size_t counted_ = 0;  // How much of the line column() has seen.
  unsigned column_ = 0;
  char separator_ = ' ';
  bool in_quotes_ = false;
};

bool is_stamp(std::string_view word);

}  // namespace Accept
