// Reads floating-point numbers by doubling and halving their digits. newlib's way takes 25 KB, half of the
// chip.
#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { kDigits = 64, kFarthest = 8000 };

// Its value is 0.DIGITS times ten to the power of `point`, or once that is converted, `mantissa`. Either is
// scaled by two to the power of `exponent`.
typedef struct {
  uint8_t digits[kDigits];
  int point;
  uint64_t mantissa;
  int exponent;
  int is_inexact;  // Digits or bits that were not zero have been dropped.
} Number;

static void push_bit(Number* number, unsigned bit) {
  if (number->mantissa >> 62) {
    number->is_inexact |= bit;
    ++number->exponent;
  } else {
    number->mantissa = number->mantissa << 1 | bit;
  }
}

// Returns the carry.
static unsigned double_digits(Number* number) {
  unsigned carry = 0;
  for (uint8_t* digit = number->digits + kDigits; digit-- != number->digits;) {
    const unsigned sum = 2 * *digit + carry;
    carry = sum >= 10;
    *digit = carry ? sum - 10 : sum;
  }
  --number->exponent;
  return carry;
}

static void halve_digits(Number* number) {
  unsigned half = 0;
  for (uint8_t* digit = number->digits; digit != number->digits + kDigits; ++digit) {
    const unsigned old = *digit;
    *digit = half + (old >> 1);
    half = old & 1 ? 5 : 0;
  }
  number->is_inexact |= half;
  ++number->exponent;
}

static void convert_digits(Number* number) {
  uint8_t* const digits = number->digits;
  while (number->point > 0) {
    halve_digits(number);
    if (digits[0]) continue;
    memmove(digits, digits + 1, kDigits - 1);
    digits[kDigits - 1] = 0;
    --number->point;
  }
  while (number->point < 0) {
    if (!double_digits(number)) continue;
    number->is_inexact |= digits[kDigits - 1];
    memmove(digits + 1, digits, kDigits - 1);
    digits[0] = 1;
    ++number->point;
  }
  while (!(number->mantissa >> 62)) push_bit(number, double_digits(number));
  for (int i = 0; i < kDigits; ++i) number->is_inexact |= digits[i];
}

static int read_exponent(const char** text, char mark) {
  const char* c = *text;
  if ((*c++ | 0x20) != mark) return 0;
  const int negative = *c == '-';
  if (negative || *c == '+') ++c;
  int value = 0;
  for (; *c >= '0' && *c <= '9'; *text = ++c)
    value = value < kFarthest / 10 ? value * 10 + *c - '0' : kFarthest;
  return negative ? -value : value;
}

// Returns the end of the number, or null if there is no digit.
static const char* read_number(const char* text, int is_hexadecimal, Number* number) {
  int seen = 0, kept = 0, is_fraction = 0;
  for (;; ++text) {
    const unsigned char c = *text;
    if (c == '.' && !is_fraction++) continue;
    if (!(is_hexadecimal ? isxdigit(c) : isdigit(c))) break;
    const unsigned digit = c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10;
    seen = 1;
    if (is_hexadecimal) {
      for (unsigned bit = 8; bit; bit >>= 1) push_bit(number, (digit & bit) != 0);
      if (is_fraction) number->exponent -= 4;
      continue;
    }
    if (kept == kDigits)
      number->is_inexact |= digit;
    else if (kept || digit)
      number->digits[kept++] = digit;
    number->point += (kept > 0) - is_fraction;
  }
  if (!seen) return NULL;
  *(is_hexadecimal ? &number->exponent : &number->point) += read_exponent(&text, is_hexadecimal ? 'p' : 'e');
  if (abs(number->point) > 330) number->point = number->point < 0 ? -330 : 330;  // Out of range either way.
  if (kept) convert_digits(number);
  return text;
}

// The bits of the nearest IEEE 754 number with this many bits of fraction and this bias.
static uint64_t pack(Number* number, int fraction_bits, int bias) {
  if (!number->mantissa) return 0;
  for (; !(number->mantissa >> 62); --number->exponent) push_bit(number, 0);
  int biased = number->exponent + 62 + bias, dropped = 62 - fraction_bits, last = 0;
  if (biased < 1) dropped += 1 - biased, biased = 1;
  if (biased > 2 * bias) biased = 2 * bias + 1, number->mantissa = (uint64_t)1 << 62;
  for (; dropped > 0; --dropped, number->mantissa >>= 1) {
    number->is_inexact |= last;
    last = number->mantissa & 1;
  }
  const int goes_up = last && (number->is_inexact || number->mantissa & 1);
  const uint64_t bits = ((uint64_t)(biased - 1) << fraction_bits) + number->mantissa + goes_up;
  biased = bits >> fraction_bits;
  if (biased > 2 * bias || (biased == 0 && (last || number->is_inexact))) errno = ERANGE;
  return bits;
}

static uint64_t read_real(const char* start, char** end, int fraction_bits, int bias) {
  const char* text = start;
  while (isspace((unsigned char)*text)) ++text;
  const int negative = *text == '-';
  if (negative || *text == '+') ++text;
  Number number = {0};
  const char* after = NULL;
  unsigned top = 0;  // The sign, the exponent of a value that is not finite, and the bit that makes it a NaN.
  if (!strncasecmp(text, "inf", 3)) {
    after = text + (strncasecmp(text, "infinity", 8) ? 3 : 8);
    top = 4 * bias + 2;
  } else if (!strncasecmp(text, "nan", 3)) {
    after = text + 3;
    top = 4 * bias + 3;
  } else if (!strncasecmp(text, "0x", 2)) {
    after = read_number(text + 2, 1, &number);
  }
  if (!after) after = read_number(text, 0, &number);
  if (after && negative) top += 4 * bias + 4;
  if (end) *end = (char*)(after ? after : start);
  return pack(&number, fraction_bits, bias) | (uint64_t)top << (fraction_bits - 1);
}

double strtod(const char* text, char** end) {
  return (union {
           uint64_t bits;
           double value;
         }){read_real(text, end, 52, 1023)}
      .value;
}
float strtof(const char* text, char** end) {
  return (union {
           uint32_t bits;
           float value;
         }){read_real(text, end, 23, 127)}
      .value;
}
long double strtold(const char* text, char** end) { return strtod(text, end); }
double _strtod_r(struct _reent*, const char* text, char** end) { return strtod(text, end); }
