// The instruction set that every kernel uses. It is picked once, and the environment's ACCEPT_SIMD may lower
// it.
#pragma once

namespace Accept::simd {

// On x86-64 the baseline is SSE2. Other processors have only the baseline.
enum Level : int { kBaseline, kAvx2, kAvx512 };

extern Level level;

}  // namespace Accept::simd
