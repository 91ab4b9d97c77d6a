// Picks the instruction set once. The environment variable ACCEPT_SIMD may lower it.
#include <accept/runtime.h>
#include <stdlib.h>
#include <string.h>

#include "format.hpp"

int Accept::simd::level = 0;

#ifdef __x86_64__
__attribute__((constructor)) static void choose_level() {
  __builtin_cpu_init();
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl");
  const char* limit = getenv("ACCEPT_SIMD");
  if (limit == nullptr || *limit == '\0' || strcmp(limit, "avx512") == 0) {
    Accept::simd::level = avx512 ? 2 : avx2 ? 1 : 0;
  } else if (strcmp(limit, "avx2") == 0) {
    Accept::simd::level = avx2 ? 1 : 0;
  } else if (strcmp(limit, "sse2") != 0) {
    accept_fail("ACCEPT_SIMD is \"%s\". Set it to sse2, avx2 or avx512, or unset it.", limit);
  }
}
#endif
