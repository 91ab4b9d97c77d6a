// Prints the same on every machine whose REAL arithmetic is that of IEEE 754.
#include <math.h>

#include "seeded.h"

#ifndef REAL
#define REAL double
#endif

static REAL next_real(void) {
  const REAL value = (REAL)next_double();
  return isinf(value) ? 1 : value;
}

static REAL next_whole(int bits) { return (REAL)(next_integer() >> (65 - bits)) * (REAL)0.75; }

int main(void) {
  CHECK(REAL, next_real(), REAL, a + b);
  CHECK(REAL, next_real(), REAL, a - b);
  CHECK(REAL, next_real(), REAL, a * b);
  CHECK(REAL, next_real(), REAL, a / b);
  CHECK(REAL, next_real(), int8_t, (a < b) + 2 * (a >= -b) + 4 * (a == b) + 8 * (b <= b));
  CHECK(double, next_double(), float, a);
  CHECK(float, next_double(), double, a);
  CHECK(int16_t, next_integer(), REAL, a);
  CHECK(uint16_t, next_integer(), REAL, a);
  CHECK(int32_t, next_integer(), REAL, a);
  CHECK(uint32_t, next_integer(), REAL, a);
  CHECK(int64_t, next_integer(), REAL, a);
  CHECK(uint64_t, next_integer(), REAL, a);
  CHECK(REAL, next_whole(16), int16_t, -a);
  CHECK(REAL, next_whole(17), uint16_t, a);
  CHECK(REAL, next_whole(32), int32_t, -a);
  CHECK(REAL, next_whole(33), uint32_t, a);
  CHECK(REAL, next_whole(64), int64_t, -a);
  CHECK(REAL, next_whole(64), uint64_t, 2 * a);
  return 0;
}
