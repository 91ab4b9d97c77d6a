// Prints the same on every machine whose integer arithmetic is right.
#include "seeded.h"

#define CHECK_INTEGERS(type, unsigned_type, bits)                    \
  CHECK(type, next_integer(), type, 1U * (unsigned_type)a * b);      \
  CHECK(type, next_integer(), type, b == -1 ? 0 : a / b);            \
  CHECK(type, next_integer(), type, b == -1 ? 0 : a % b);            \
  CHECK(type, next_integer(), type, a >> (b & ((bits)-1)));          \
  CHECK(unsigned_type, next_integer(), type, a / b);                 \
  CHECK(unsigned_type, next_integer(), type, a % b);                 \
  CHECK(unsigned_type, next_integer(), type, a >> (b & ((bits)-1))); \
  CHECK(unsigned_type, next_integer(), type, a << (b & ((bits)-1)))

int main(void) {
  CHECK_INTEGERS(int8_t, uint8_t, 8);
  CHECK_INTEGERS(int16_t, uint16_t, 16);
  CHECK_INTEGERS(int32_t, uint32_t, 32);
  CHECK_INTEGERS(int64_t, uint64_t, 64);
  CHECK(int16_t, next_integer(), int32_t, (int32_t)a * b);
  CHECK(int32_t, next_integer(), int64_t, (int64_t)a * b);
  CHECK(uint64_t, next_integer(), int8_t, __builtin_popcountll(b) + __builtin_clzll(b) + __builtin_ctzll(b));
  return 0;
}
