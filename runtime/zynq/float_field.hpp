// Takes the text of a floating-point number from a stream. Like glibc's scanf, it looks one character ahead.
#pragma once

#include <accept/runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cwchar>

namespace Accept::zynq {

class FloatField {
 public:
  FloatField(_reent* context, FILE* file, std::size_t character_size)
      : context_(context), file_(file), character_size_(character_size) {}

  int next() {
    if (file_->_r <= 0) {
      if (__srget_r(context_, file_) == EOF) return EOF;
      ++file_->_r;
      --file_->_p;
    }
    if (character_size_ == 1) return *file_->_p;
    wchar_t wide = 0;
    __builtin_memcpy(&wide, file_->_p, sizeof wide);
    return static_cast<int>(wide);
  }

  // Returns how many characters it passed.
  int skip_space() {
    int count = 0;
    for (int c = 0; (c = next()) == ' ' || (c >= '\t' && c <= '\r'); ++count) advance();
    return count;
  }

  // Null if there is no number. The text holds until the next call. A width of 0 sets no limit.
  const char* read(std::size_t width) {
    width_ = width ? width : SIZE_MAX;
    take_sign();
    bool valid = false;
    if (take_letter('n')) {
      valid = take_word("an");
    } else if (take_letter('i')) {
      valid = take_word("nf") && (!take_letter('i') || take_word("nity"));
    } else {
      valid = take_number();
    }
    if (!valid) return nullptr;
    text_[size_] = '\0';
    return text_;
  }

 private:
  bool take_number() {
    const bool zero = take('0'), hexadecimal = zero && take_letter('x');
    bool has_digits = take_digits(hexadecimal) || (zero && !hexadecimal);
    if (take('.')) has_digits |= take_digits(hexadecimal);
    if (has_digits && take_letter(hexadecimal ? 'p' : 'e')) {
      take_sign();
      take_digits(false);
    }
    return has_digits;
  }

  bool take_digits(bool hexadecimal) {
    const auto is_digit = [=](int c) {
      return (c >= '0' && c <= '9') || (hexadecimal && (c | kLowerCase) >= 'a' && (c | kLowerCase) <= 'f');
    };
    const std::size_t before = size_;
    while (take_if(is_digit)) continue;
    return size_ > before;
  }

  bool take_word(const char* letters) {
    while (*letters && take_letter(*letters)) ++letters;
    return !*letters;
  }

  void take_sign() {
    take_if([](int c) { return c == '-' || c == '+'; });
  }

  bool take_letter(char letter) {
    return take_if([=](int c) { return (c | kLowerCase) == letter; });
  }

  bool take(char wanted) {
    return take_if([=](int c) { return c == wanted; });
  }

  template <class Predicate>
  bool take_if(Predicate matches) {
    const int c = size_ < width_ ? next() : EOF;
    if (!matches(c)) return false;
    if (size_ + 1 >= capacity_) grow();
    text_[size_++] = static_cast<char>(c);
    advance();
    return true;
  }

  void advance() {
    file_->_p += character_size_;
    file_->_r -= static_cast<int>(character_size_);
  }

  static void grow() {
    capacity_ = 2 * capacity_ + 64;
    char* const larger = static_cast<char*>(std::realloc(text_, capacity_));
    if (!larger) accept_fail("scanf has no memory left to read a number into");
    text_ = larger;
  }

  static constexpr int kLowerCase = 0x20;
  static inline char* text_ = nullptr;
  static inline std::size_t capacity_ = 0;

  _reent* context_;
  FILE* file_;
  std::size_t character_size_;
  std::size_t width_ = 0;
  std::size_t size_ = 0;
};

}  // namespace Accept::zynq
