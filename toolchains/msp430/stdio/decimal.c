#include "decimal.h"

// Digits grow to the left of `end`. Returns the new first digit.
static uint8_t* double_and_add(uint8_t* first, uint8_t* end, unsigned carry) {
  while (end != first) {
    const unsigned sum = 2 * *--end + carry;
    carry = sum >= 10;
    *end = carry ? sum - 10 : sum;
  }
  if (carry) *--first = 1;
  return first;
}

static void halve(Decimal* number) {
  const uint8_t *from = number->digits, *const end = from + number->count;
  uint8_t* to = number->digits;
  unsigned half = 0;
  if (*from == 1) {
    half = 5;
    ++from;
    --number->point;
  }
  while (from != end) {
    const unsigned digit = *from++;
    *to++ = half + (digit >> 1);
    half = digit & 1 ? 5 : 0;
  }
  if (half) *to++ = half;
  number->count = to - number->digits;
}

Decimal __decimal_from(const uint64_t* mantissa, int exponent, uint8_t* room) {
  uint8_t *const end = room + DECIMAL_ROOM(exponent > 0 ? exponent : 0), *first = end;
  for (const uint8_t* byte = (const uint8_t*)(mantissa + 1); byte-- != (const uint8_t*)mantissa;) {
    if (first == end && !*byte) continue;
    for (unsigned bit = 0x80; bit; bit >>= 1) first = double_and_add(first, end, (*byte & bit) != 0);
  }
  for (; exponent > 0; --exponent) first = double_and_add(first, end, 0);
  Decimal number = {room, end - first, end - first};
  for (int i = 0; i < number.count; ++i) room[i] = first[i];
  for (; exponent < 0 && number.count; ++exponent) halve(&number);
  return number;
}

void __decimal_round(Decimal* number, int count) {
  uint8_t* const digits = number->digits;
  while (number->count && !digits[number->count - 1]) --number->count;
  if (count >= number->count) return;
  const int is_tie = count >= 0 && digits[count] == 5 && count + 1 == number->count;
  const int goes_up = is_tie ? count > 0 && digits[count - 1] & 1 : count >= 0 && digits[count] >= 5;
  while (count > 0 && digits[count - 1] == (goes_up ? 9 : 0)) --count;
  if (goes_up && count == 0) {
    digits[count++] = 0;
    ++number->point;
  }
  if (goes_up) ++digits[count - 1];
  number->count = count > 0 ? count : 0;
}
