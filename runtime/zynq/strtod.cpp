// Mends two roundings of newlib's. Its strtod can misround a hexadecimal number of over 53 bits. Its strtof
// rounds to a double first, which is wrong when that double falls exactly half way between two floats.
#include <algorithm>
#include <bit>
#include <cerrno>
#include <cfloat>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <limits>

#include "zynq/directive.hpp"

extern "C" double __real_strtod(const char*, char**);
extern "C" double __real_wcstod(const wchar_t*, wchar_t**);

namespace Accept::zynq {
namespace {

// The Real nearest to mantissa * 2^exponent, or the even one of two.
template <class Real>
Real nearest(std::uint64_t mantissa, std::int64_t exponent) {
  using Limits = std::numeric_limits<Real>;
  const std::int64_t dropped =
      std::max<std::int64_t>(64 - std::countl_zero(mantissa), Limits::min_exponent - exponent) -
      Limits::digits;
  if (dropped > 64) return 0;
  if (dropped > 0) {
    const std::uint64_t half = 1ULL << (dropped - 1), rest = mantissa & (2 * half - 1);
    mantissa = mantissa / half / 2;
    mantissa += rest > half || (rest == half && mantissa % 2 == 1);
    exponent += dropped;
  }
  return std::ldexp(static_cast<Real>(mantissa), static_cast<int>(std::min<std::int64_t>(exponent, 9999)));
}

// `text` is a whole number that newlib has accepted, less its sign and "0x".
template <class Real, class Char>
Real read_hexadecimal(const Char* text, const Char* end) {
  std::uint64_t mantissa = 0;
  std::int64_t exponent = 0, power = 0;
  for (bool in_fraction = false; text < end && !is_in(*text, "pP"); ++text) {
    if (*text == '.') {
      in_fraction = true;
      continue;
    }
    const unsigned digit = *text <= '9' ? *text - '0' : (*text | 0x20) - 'a' + 10;
    const bool full = mantissa >> 60 != 0;  // All that matters of a later digit is whether it is 0.
    mantissa = full ? mantissa | (digit != 0) : mantissa << 4 | digit;
    exponent += 4 * (full - in_fraction);
  }
  for (const Char* digit = skip(text, "pP+-"); digit < end; ++digit) {
    power = std::min<std::int64_t>(power * 10 + (*digit - '0'), 1LL << 40);
  }
  return nearest<Real>(mantissa, text < end && text[1] == '-' ? exponent - power : exponent + power);
}

// The significant digits of a decimal number without its sign, and zeros after them.
template <class Char>
class Digits {
 public:
  Digits(const Char* text, const Char* end) : next_(skip(text, "0.")), end_(next_) {
    while (end_ < end && !is_in(*end_, "eE")) ++end_;
  }

  bool ended() const { return next_ >= end_; }

  int take() {
    if (!ended() && *next_ == '.') ++next_;
    return ended() ? '0' : *next_++;
  }

 private:
  const Char* next_;
  const Char* end_;
};

// The double next to `midpoint` on the side where the decimal text lies, or `midpoint` if the text is exact.
template <class Char>
double step_towards(const Char* text, const Char* end, double midpoint) {
  // No midpoint has more digits than this, and none is a power of ten, so the two exponents agree.
  char exact[128];
  Digits<char> expected(exact, exact + std::snprintf(exact, sizeof exact, "%.115e", midpoint));
  for (Digits digits(text, end); !digits.ended() || !expected.ended();) {
    if (const int difference = digits.take() - expected.take()) {
      return std::nextafter(midpoint, difference > 0 ? DBL_MAX : 0);
    }
  }
  return midpoint;
}

bool is_midpoint(double magnitude) {
  if (magnitude < FLT_MIN) return std::fmod(magnitude * 0x1p150, 2) == 1;
  constexpr std::uint64_t kHalfOfLastBit = 1 << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
  return magnitude < 0x1p128 &&
         std::bit_cast<std::uint64_t>(magnitude) % (2 * kHalfOfLastBit) == kHalfOfLastBit;
}

template <class Real, class Char>
Real read_real(double (*newlib)(const Char*, Char**), const Char* text, Char** rest) {
  constexpr bool kIsFloat = sizeof(Real) == sizeof(float);
  Char* end = nullptr;
  const double value = newlib(text, &end);
  if (rest) *rest = end;
  auto rounded = static_cast<Real>(value);
  if (kIsFloat ? is_midpoint(std::abs(value)) : end - text > DBL_MANT_DIG / 4) {
    text = skip(text, " \t\n\v\f\r+-");
    if (is_in(text[1], "xX") && text + 2 < end) {
      rounded = std::copysign(read_hexadecimal<Real>(text + 2, end), value);
    } else if (kIsFloat) {
      rounded = static_cast<Real>(std::copysign(step_towards(text, end, std::abs(value)), value));
    }
  }
  if (kIsFloat && rounded != value && (std::isinf(rounded) || std::abs(rounded) < FLT_MIN)) errno = ERANGE;
  return rounded;
}

}  // namespace
}  // namespace Accept::zynq

using Accept::zynq::read_real;

// A long double is a double, and "C" is the only locale, so the forms that end in _l ignore their last
// argument. NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define WRAP(name, Real, Char, newlib)                                         \
  extern "C" Real __wrap_##name(const Char* text, Char** rest) {               \
    return read_real<Real>(newlib, text, rest);                                \
  }                                                                            \
  extern "C" Real __wrap_##name##_l(const Char* text, Char** rest, locale_t) { \
    return __wrap_##name(text, rest);                                          \
  }
// NOLINTEND(bugprone-macro-parentheses)

WRAP(strtof, float, char, __real_strtod)
WRAP(strtod, double, char, __real_strtod)
WRAP(strtold, double, char, __real_strtod)
WRAP(wcstof, float, wchar_t, __real_wcstod)
WRAP(wcstod, double, wchar_t, __real_wcstod)
WRAP(wcstold, double, wchar_t, __real_wcstod)
