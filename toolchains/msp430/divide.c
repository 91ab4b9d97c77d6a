// 64-bit division. libgcc's own four functions would each hold a copy of __udivmoddi4, at 3 KB apiece.
#include <stdint.h>

uint64_t __udivmoddi4(uint64_t dividend, uint64_t divisor, uint64_t* remainder);

static __attribute__((noinline)) uint64_t negate_if(uint64_t value, int condition) {
  return condition ? -value : value;
}

uint64_t __udivdi3(uint64_t a, uint64_t b) { return __udivmoddi4(a, b, 0); }

uint64_t __umoddi3(uint64_t a, uint64_t b) {
  uint64_t remainder;
  __udivmoddi4(a, b, &remainder);
  return remainder;
}

int64_t __divdi3(int64_t a, int64_t b) {
  return negate_if(__udivdi3(negate_if(a, a < 0), negate_if(b, b < 0)), (a < 0) != (b < 0));
}

int64_t __moddi3(int64_t a, int64_t b) {
  return negate_if(__umoddi3(negate_if(a, a < 0), negate_if(b, b < 0)), a < 0);
}
