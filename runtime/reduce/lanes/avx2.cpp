#define ACCEPT_SIMD_AVX2
#include "block_sum.cpp"
