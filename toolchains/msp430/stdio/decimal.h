// Exact decimal digits of a binary number, by doubling and halving alone: the chip cannot divide.
#pragma once

#include <stdint.h>

// The value is 0.DIGITS times ten to the power of `point`. Zero has no digits.
typedef struct {
  uint8_t* digits;
  int count;
  int point;
} Decimal;

// The room that the digits of a 64-bit mantissa times two to the power of `exponent` need.
#define DECIMAL_ROOM(exponent) (22 + ((exponent) < 0 ? -(exponent) - (-(exponent) >> 2) : (exponent) >> 1))

// `room` holds DECIMAL_ROOM(exponent) bytes.
Decimal __decimal_from(const uint64_t* mantissa, int exponent, uint8_t* room);

// Keeps `count` digits, with ties going to even, and drops the zeros at their end.
void __decimal_round(Decimal* number, int count);
