#pragma once

#include <string>
#include <string_view>

namespace Accept::training {

// Reads a text word by word. Spaces and line ends of any kind separate words, and # starts a comment.
class Words {
 public:
  // `separators` are further characters that count as spaces.
  explicit Words(std::string_view text, std::string_view separators = {});

  // From here on, a comma before a digit is a decimal point, as FANN writes it in many locales.
  void allow_decimal_commas() { decimal_commas_ = true; }

  bool at_end();
  std::string_view peek();

  // Each fails with the line, what was expected and what stands there.
  std::string_view next(std::string_view expected);
  void expect(std::string_view keyword);
  float number();
  std::size_t count(std::string_view expected);
  [[noreturn]] void refuse(std::string_view expected, std::string_view found) const;

 private:
  bool separates(char c) const;

  std::string_view text_;
  std::string_view separators_;
  std::size_t line_ = 1;
  bool decimal_commas_ = false;
};

}  // namespace Accept::training
