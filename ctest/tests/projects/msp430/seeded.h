// Seeded values that are the same whatever the width of int, and a digest of results.
#pragma once

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define HELPER static __attribute__((noinline, unused))

#ifndef ROUNDS
#define ROUNDS 40
#endif

HELPER uint64_t next_bits(void) {
  static uint64_t state = 0x9E3779B97F4A7C15;
  state ^= state << 13;
  state ^= state >> 7;
  state ^= state << 17;
  return state;
}

// Of every length and sign, and now and then a run of ones.
HELPER uint64_t next_integer(void) {
  const unsigned choice = (unsigned)next_bits();
  const uint64_t value = (choice & 0x700 ? next_bits() : UINT64_MAX) >> (choice & 63);
  return choice & 64 ? -value : value;
}

// Finite, and mostly near 1.
HELPER double next_double(void) {
  const unsigned choice = (unsigned)next_bits();
  const uint64_t exponent = choice & 3   ? 1023 - 16 + (choice >> 4 & 31)
                            : choice & 4 ? (choice >> 4 & 2047) % 2047
                                         : 0;
  const uint64_t bits = (next_bits() >> 12 << (choice & 8 ? 0 : 44) & 0xFFFFFFFFFFFFF) | exponent << 52 |
                        (uint64_t)(choice >> 15 & 1) << 63;
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

HELPER uint32_t digest(uint32_t sum, const void* data, size_t size) {
  for (const unsigned char* byte = data; size-- > 0; ++byte) sum = (sum << 5 | sum >> 27) + *byte;
  return sum;
}

// Prints a digest of `expression`, whose operands a and b are drawn by `draw`. Zeros are replaced, for
// division.
#define CHECK(type, draw, result_type, expression)          \
  do {                                                      \
    uint32_t sum = 0;                                       \
    for (int turn = 0; turn < ROUNDS; ++turn) {             \
      volatile type a = (type)(draw), b = (type)(draw);     \
      if (b == 0) b = 3;                                    \
      const result_type result = (result_type)(expression); \
      sum = digest(sum, &result, sizeof result);            \
      (void)a;                                              \
    }                                                       \
    printf(#type " %s %08" PRIx32 "\n", #expression, sum);  \
  } while (0)
