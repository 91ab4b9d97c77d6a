// The segments that npu_activation.sv interpolates, over arguments from 0 to 8.
#pragma once

#include <array>
#include <bit>

#include "hardware/spec.hpp"

namespace Accept::hardware {

inline constexpr int kArgumentExponent = kValueBits - 4;  // an argument of 1 is 2 to this power
inline constexpr int kHeightBits = kValueBits - 3;        // and so is a height of 1
inline constexpr int kFractionBits = kValueBits - 1 - std::countr_zero(kTanhSegments);

// The height at each end of each segment. Computed by the compiler, so no C library can change a bit of it.
inline constexpr auto kTanhHeights = [] {
  const auto exp = [](double x) {
    double sum = 1;
    for (int n = 16; n > 0; --n) sum = 1 + sum * x / n;
    return sum;
  };
  constexpr double kWidth = 8.0 / kTanhSegments;
  constexpr int32_t kOne = 1 << kHeightBits;
  const double step = exp(-2 * kWidth);
  double decay = exp(-1.0 / (1 << kArgumentExponent));  // an argument stands for the middle of its step

  std::array<int32_t, kTanhSegments + 1> heights{};
  for (int32_t& height : heights) {
    const double tanh = (1 - decay) / (1 + decay);
    // Chords sag below the curve. Raising them by half the sag halves the largest error.
    const double raised = tanh + kWidth * kWidth / 8 * tanh * (1 - tanh * tanh);
    height = (static_cast<int32_t>(raised * 2 * kOne) + 1) / 2;
    if (height >= kOne) height = kOne - 1;
    decay *= step;
  }
  return heights;
}();

}  // namespace Accept::hardware
