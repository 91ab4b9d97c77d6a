// C99's formats for the printf family. See directive.hpp.
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "zynq/directive.hpp"

using Printer = int(_reent*, FILE*, const char*, va_list);
extern "C" Printer __real__vfprintf_r, __real__svfprintf_r;

namespace Accept::zynq {
namespace {

class Printing {
 public:
  Printing(Printer* printer, _reent* context, FILE* file, va_list arguments)
      : printer_(printer), context_(context), file_(file) {
    va_copy(arguments_, arguments);
  }
  ~Printing() { va_end(arguments_); }

  int print(const char* format) {
    while (const char* const percent = std::strchr(format, '%')) {
      emit("%.*s", static_cast<int>(percent - format), format);
      const Directive directive(percent);
      read_options(directive);
      convert(directive);
      format = directive.end;
    }
    emit("%s", format);
    return count_;
  }

 private:
  void emit(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int printed = printer_(context_, file_, format, arguments);
    va_end(arguments);
    count_ = printed < 0 || count_ < 0 ? -1 : count_ + printed;
  }

  template <class Value>
  void emit_as(const char* length, char conversion, Value value) {
    char format[16] = "%";
    std::strcat(std::strcat(std::strcat(format, flags_), "*.*"), length);
    format[std::strlen(format)] = conversion;
    emit(format, width_, precision_, value);
  }

  bool has(char flag) const { return std::strchr(flags_, flag); }

  int read_number(const char*& text) {
    if (*text == '*') return ++text, va_arg(arguments_, int);
    int number = 0;
    for (; *text >= '0' && *text <= '9'; ++text) number = number * 10 + (*text - '0');
    return number;
  }

  void read_options(const Directive& directive) {
    std::memset(flags_, 0, sizeof flags_);
    const char* text = directive.options;
    for (; *text && std::strchr("-+ #0'", *text); ++text) {
      if (*text != '\'' && !has(*text)) flags_[std::strlen(flags_)] = *text;
    }
    width_ = read_number(text);
    precision_ = *text == '.' ? read_number(++text) : -1;
  }

  long long read_integer(const Directive& directive) {
    if (directive.size() == Size::kLongLong) return va_arg(arguments_, long long);
    const int value = va_arg(arguments_, int);
    const int unused = directive.size() == Size::kChar ? 24 : directive.size() == Size::kShort ? 16 : 0;
    const unsigned bits = static_cast<unsigned>(value) << unused;
    if (directive.is_one_of("di")) return static_cast<int>(bits) >> unused;
    return bits >> unused;
  }

  void convert(const Directive& directive) {
    const char conversion = *directive.conversion;
    if (directive.is_one_of("diouxX")) {
      emit_as("ll", conversion, read_integer(directive));
    } else if (directive.is_one_of("aAeEfFgG")) {
      const double value = va_arg(arguments_, double);
      if (!std::isfinite(value)) return emit_as("", directive.is_one_of("AEFG") ? 'E' : 'e', value);
      if (directive.is_one_of("aA")) return emit_hexadecimal(value, conversion == 'A');
      emit_as("", conversion == 'F' ? 'f' : conversion, value);
    } else if (conversion == 's' && *directive.length == 'l') {
      emit_wide(va_arg(arguments_, const wchar_t*));
    } else if (directive.is_one_of("csp")) {
      emit_as("", conversion, va_arg(arguments_, void*));
    } else if (conversion == 'n') {
      directive.store(va_arg(arguments_, void*), count_);
    } else if (conversion) {
      emit("%c", conversion);
    }
  }

  void emit_wide(const wchar_t* text) {
    int size = 0;
    while (size != precision_ && text[size]) ++size;
    const bool left = has('-') || width_ < 0;
    const int padding = std::abs(width_) > size ? std::abs(width_) - size : 0;
    emit("%*s", left ? 0 : padding, "");
    for (int i = 0; i < size; ++i) emit("%c", static_cast<int>(text[i]));
    emit("%*s", left ? padding : 0, "");
  }

  void emit_hexadecimal(double value, bool capitals) {
    constexpr int kDigits = 13;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    const int biased = static_cast<int>(bits >> 52 & 0x7FF);
    const int exponent = value == 0 ? 0 : (biased ? biased : 1) - 1023;
    std::uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | std::uint64_t{biased != 0} << 52;

    int digits = kDigits;
    if (precision_ < 0) {
      for (; digits > 0 && mantissa % 16 == 0; --digits) mantissa /= 16;
    } else if (precision_ < kDigits) {  // Round to even.
      digits = precision_;
      const int dropped = 4 * (kDigits - digits);
      mantissa = (mantissa + (1ULL << (dropped - 1)) - 1 + (mantissa >> dropped & 1)) >> dropped;
    }
    const int extra_zeros = precision_ > kDigits ? precision_ - kDigits : 0;
    const char* const sign = std::signbit(value) ? "-" : has('+') ? "+" : has(' ') ? " " : "";
    const char* const point = digits > 0 || has('#') ? "." : "";

    const int magnitude = std::abs(exponent);
    const int size = static_cast<int>(std::strlen(sign) + std::strlen(point)) + digits + extra_zeros + 6 +
                     (magnitude >= 10) + (magnitude >= 100) + (magnitude >= 1000);
    const int padding = std::abs(width_) > size ? std::abs(width_) - size : 0;
    const bool left = has('-') || width_ < 0, zeros = has('0') && !left;
    emit(capitals ? "%*s%s0X%.*llX%s%.*llX%.*dP%+d%*s" : "%*s%s0x%.*llx%s%.*llx%.*dp%+d%*s",
         left || zeros ? 0 : padding, "", sign, 1 + (zeros ? padding : 0), mantissa >> 4 * digits, point,
         digits, mantissa & ((1ULL << 4 * digits) - 1), extra_zeros, 0, exponent, left ? padding : 0, "");
  }

  Printer* printer_;
  _reent* context_;
  FILE* file_;
  va_list arguments_;
  int count_ = 0;
  char flags_[6]{};
  int width_ = 0;
  int precision_ = -1;
};

int print_with(Printer* printer, _reent* context, FILE* file, const char* format, va_list arguments) {
  if (!needs_c99(format)) return printer(context, file, format, arguments);
  return Printing(printer, context, file, arguments).print(format);
}

}  // namespace
}  // namespace Accept::zynq

extern "C" {

int __wrap__vfprintf_r(_reent* context, FILE* file, const char* format, va_list arguments) {
  return Accept::zynq::print_with(__real__vfprintf_r, context, file, format, arguments);
}

int __wrap__svfprintf_r(_reent* context, FILE* file, const char* format, va_list arguments) {
  return Accept::zynq::print_with(__real__svfprintf_r, context, file, format, arguments);
}

int __wrap_vfprintf(FILE* file, const char* format, va_list arguments) {
  return __wrap__vfprintf_r(_REENT, file, format, arguments);
}
}
