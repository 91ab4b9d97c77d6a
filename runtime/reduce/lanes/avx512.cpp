#define ACCEPT_SIMD_AVX512
#include "block_sum.cpp"
