// C99's formats and floats for the scanf family. See directive.hpp.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "zynq/directive.hpp"
#include "zynq/float_field.hpp"

template <class Char>
using Scanner = int(_reent*, FILE*, const Char*, va_list);
extern "C" Scanner<char> __real__vfscanf_r, __real___ssvfscanf_r;
extern "C" Scanner<wchar_t> __real__vfwscanf_r, __real___ssvfwscanf_r;

namespace Accept::zynq {
namespace {

template <class Char>
class Scanning {
 public:
  Scanning(Scanner<Char>* scanner, _reent* context, FILE* file, va_list arguments)
      : scanner_(scanner), context_(context), file_(file) {
    va_copy(arguments_, arguments);
  }
  ~Scanning() { va_end(arguments_); }

  int scan(const Char* format) {
    while (*format && matching_) {
      if (is_in(*format, " \t\n")) {  // Quicker than a call of newlib.
        consumed_ += field().skip_space();
        ++format;
        continue;
      }
      if (*format != '%') {
        const Char literal[] = {*format++, 0};
        take(literal, nullptr);
        continue;
      }
      Directive directive(format);
      if (*directive.conversion == '[') {  // A ']' that comes first is a member of the set.
        const Char* const first = directive.end + (*directive.end == '^');
        const Char* const close = *first ? find(first + 1, ']') : nullptr;
        if (!close) break;
        directive.end = close + 1;
      }
      convert(directive);
      format = directive.end;
    }
    return assigned_ == 0 && input_ended_ ? EOF : assigned_;
  }

 private:
  int call(const Char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int result = scanner_(context_, file_, format, arguments);
    va_end(arguments);
    return result;
  }

  // Matches one literal or directive, which stores into `target` if there is one.
  template <class PieceChar>
  bool take(const PieceChar* piece, void* target) {
    Char format[kLongestDirective + sizeof "%n"];
    *append(append(format, piece), "%n") = 0;
    int used = -1;
    const int result = target ? call(format, target, &used) : call(format, &used);
    input_ended_ = result == EOF;
    matching_ = used >= 0;
    if (matching_) consumed_ += used;
    return matching_;
  }

  void convert(const Directive<Char>& directive) {
    const bool assigns = *directive.options != '*' && *directive.conversion != '%';
    void* const target = assigns ? va_arg(arguments_, void*) : nullptr;
    if (*directive.conversion == 'n') {
      if (target) directive.store(target, consumed_);
      return;
    }
    if (directive.end - directive.options + 32 > kLongestDirective)
      accept_fail("a scanf directive is too long");
    Char piece[kLongestDirective];
    piece[0] = '%';
    Char* const length = append(piece + 1, directive.options, directive.length);

    if (directive.is_one_of("diouxX")) {
      long long value = 0;
      *append(append(length, "ll"), directive.conversion, directive.end) = 0;
      if (take(piece, target ? &value : nullptr) && target) directive.store(target, value);
    } else if (directive.is_one_of("aAeEfFgG")) {
      take_float(directive, target);
    } else if (directive.is_one_of("p") && take(" ", nullptr) && field().next() == '(') {
      if (take("(nil)", nullptr) && target) *static_cast<void**>(target) = nullptr;
    } else if (directive.is_one_of("csp[%") || !*directive.conversion) {
      *append(length, directive.length, directive.end) = 0;
      take(piece, target);
    } else {
      accept_fail("scanf on the Zynq does not take %%%c", static_cast<int>(*directive.conversion));
    }
    if (matching_ && target) ++assigned_;
  }

  // newlib's scanf knows no hexadecimal floats, cuts long ones in two, and rounds a float twice.
  void take_float(const Directive<Char>& directive, void* target) {
    std::size_t width = 0;
    for (const Char* digit = skip(directive.options, "*'"); digit < directive.length; ++digit) {
      width = width * 10 + (*digit - '0');
    }
    FloatField number = field();
    consumed_ += number.skip_space();
    input_ended_ = number.next() == EOF;
    const char* const text = number.read(width);
    matching_ = text != nullptr;
    if (!matching_) return;
    consumed_ += std::strlen(text);
    if (target && directive.length < directive.conversion) {
      *static_cast<double*>(target) = std::strtod(text, nullptr);
    } else if (target) {
      *static_cast<float*>(target) = std::strtof(text, nullptr);
    }
  }

  // swscanf's stream holds wide characters, and a file holds bytes.
  FloatField field() const { return {context_, file_, file_->_flags & __SSTR ? sizeof(Char) : 1}; }

  static constexpr int kLongestDirective = 320;

  Scanner<Char>* scanner_;
  _reent* context_;
  FILE* file_;
  va_list arguments_;
  int assigned_ = 0;
  int consumed_ = 0;
  bool matching_ = true;
  bool input_ended_ = false;
};

template <class Char>
int scan_with(Scanner<Char>* scanner, _reent* context, FILE* file, const Char* format, va_list arguments) {
  if (is_left_to_newlib(format, "diouxXcs[n%")) return scanner(context, file, format, arguments);
  return Scanning<Char>(scanner, context, file, arguments).scan(format);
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

int __wrap__vfwscanf_r(_reent* context, FILE* file, const wchar_t* format, va_list arguments) {
  return Accept::zynq::scan_with(__real__vfwscanf_r, context, file, format, arguments);
}

int __wrap___svfwscanf_r(_reent* context, FILE* file, const wchar_t* format, va_list arguments) {
  return __wrap__vfwscanf_r(context, file, format, arguments);
}

int __wrap___ssvfwscanf_r(_reent* context, FILE* file, const wchar_t* format, va_list arguments) {
  return Accept::zynq::scan_with(__real___ssvfwscanf_r, context, file, format, arguments);
}

int __wrap_vfwscanf(FILE* file, const wchar_t* format, va_list arguments) {
  return __wrap__vfwscanf_r(_REENT, file, format, arguments);
}
}
