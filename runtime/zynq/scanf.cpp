// C99's formats for the scanf family. See directive.hpp.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "zynq/directive.hpp"

using Scanner = int(_reent*, FILE*, const char*, va_list);
extern "C" Scanner __real__vfscanf_r, __real___ssvfscanf_r;

namespace Accept::zynq {
namespace {

class Scanning {
 public:
  Scanning(Scanner* scanner, _reent* context, FILE* file, va_list arguments)
      : scanner_(scanner), context_(context), file_(file) {
    va_copy(arguments_, arguments);
  }
  ~Scanning() { va_end(arguments_); }

  int scan(const char* format) {
    while (*format && matching_) {
      if (*format != '%') {
        const char literal[] = {*format++, '\0'};
        take(literal, nullptr);
        continue;
      }
      Directive directive(format);
      if (*directive.conversion == '[') {  // A ']' that comes first is a member of the set.
        const char* const first = directive.end + (*directive.end == '^');
        const char* const close = *first ? std::strchr(first + 1, ']') : nullptr;
        if (!close) break;
        directive.end = close + 1;
      }
      convert(directive);
      format = directive.end;
    }
    return assigned_ == 0 && input_ended_ ? EOF : assigned_;
  }

 private:
  int call(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int result = scanner_(context_, file_, format, arguments);
    va_end(arguments);
    return result;
  }

  // Matches one literal or directive, which stores into `target` if there is one.
  bool take(const char* piece, void* target) {
    char format[kLongestDirective + sizeof "%n"];
    std::strcat(std::strcpy(format, piece), "%n");
    int used = -1;
    const int result = target ? call(format, target, &used) : call(format, &used);
    input_ended_ = result == EOF;
    matching_ = used >= 0;
    if (matching_) consumed_ += used;
    return matching_;
  }

  void convert(const Directive& directive) {
    const bool assigns = *directive.options != '*' && *directive.conversion != '%';
    void* const target = assigns ? va_arg(arguments_, void*) : nullptr;
    if (*directive.conversion == 'n') {
      if (target) directive.store(target, consumed_);
      return;
    }
    if (directive.end - directive.options + 32 > kLongestDirective)
      accept_fail("a scanf directive is too long");
    char piece[kLongestDirective] = "%";
    std::strncat(piece, directive.options, directive.length - directive.options);

    if (directive.is_one_of("diouxX")) {
      long long value = 0;
      std::strncat(std::strcat(piece, "ll"), directive.conversion, 1);
      if (take(piece, target ? &value : nullptr) && target) directive.store(target, value);
    } else if (directive.is_one_of(
                   "aA")) {  // newlib's scanf knows no hexadecimal floats, and its strtod does.
      char word[64], *end = nullptr;
      if (!take(" ", nullptr) || !take("%63[-+.0-9a-fA-FxXpPiInNtTyY]", word)) return;
      const double value = std::strtod(word, &end);
      matching_ = end > word;
      if (matching_ && target && directive.length < directive.conversion) {
        *static_cast<double*>(target) = value;
      } else if (matching_ && target) {
        *static_cast<float*>(target) = std::strtof(word, nullptr);
      }
    } else {
      std::strncat(piece, directive.length, directive.end - directive.length);
      if (*directive.conversion == 'F') piece[std::strlen(piece) - 1] = 'f';
      take(piece, target);
    }
    if (matching_ && target) ++assigned_;
  }

  static constexpr int kLongestDirective = 320;

  Scanner* scanner_;
  _reent* context_;
  FILE* file_;
  va_list arguments_;
  int assigned_ = 0;
  int consumed_ = 0;
  bool matching_ = true;
  bool input_ended_ = false;
};

int scan_with(Scanner* scanner, _reent* context, FILE* file, const char* format, va_list arguments) {
  if (!needs_c99(format)) return scanner(context, file, format, arguments);
  return Scanning(scanner, context, file, arguments).scan(format);
}

}  // namespace
}  // namespace Accept::zynq

extern "C" {

int __wrap__vfscanf_r(_reent* context, FILE* file, const char* format, va_list arguments) {
  return Accept::zynq::scan_with(__real__vfscanf_r, context, file, format, arguments);
}

int __wrap___svfscanf_r(_reent* context, FILE* file, const char* format, va_list arguments) {
  return __wrap__vfscanf_r(context, file, format, arguments);
}

int __wrap___ssvfscanf_r(_reent* context, FILE* file, const char* format, va_list arguments) {
  return Accept::zynq::scan_with(__real___ssvfscanf_r, context, file, format, arguments);
}

int __wrap_vfscanf(FILE* file, const char* format, va_list arguments) {
  return __wrap__vfscanf_r(_REENT, file, format, arguments);
}
}
