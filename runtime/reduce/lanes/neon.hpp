// NEON. A load takes two registers, whose interleaving does not matter to a sum.
#pragma once

#include <arm_neon.h>

#include "lanes/common.hpp"

namespace Accept::reduction {
namespace {

constexpr Simd kSimd = Simd::kNeon;

template <class T>
struct Lanes;

// Neighbours are added pairwise into lanes of twice the width.
#define ACCEPT_WIDENING_LANES(T, suffix, widen_to_64_bits)                    \
  template <>                                                                 \
  struct Lanes<T> {                                                           \
    static constexpr std::size_t kCount = 32 / sizeof(T);                     \
    static constexpr int kBias = 0;                                           \
    static auto load(const char* bytes) {                                     \
      const auto pair = vld2q_##suffix(reinterpret_cast<const T*>(bytes));    \
      return vpadalq_##suffix(vpaddlq_##suffix(pair.val[0]), pair.val[1]);    \
    }                                                                         \
    static Total<T> total(auto partial) {                                     \
      const auto wide = widen_to_64_bits;                                     \
      return static_cast<Total<T>>(wide[0]) + static_cast<Total<T>>(wide[1]); \
    }                                                                         \
  };

ACCEPT_WIDENING_LANES(std::int8_t, s8, vpaddlq_s32(vpaddlq_s16(partial)))
ACCEPT_WIDENING_LANES(std::uint8_t, u8, vpaddlq_u32(vpaddlq_u16(partial)))
ACCEPT_WIDENING_LANES(std::int16_t, s16, vpaddlq_s32(partial))
ACCEPT_WIDENING_LANES(std::uint16_t, u16, vpaddlq_u32(partial))
ACCEPT_WIDENING_LANES(std::int32_t, s32, partial)
ACCEPT_WIDENING_LANES(std::uint32_t, u32, partial)

template <class T>
requires(sizeof(T) == 8 && std::is_integral_v<T>) struct Lanes<T> {
  static constexpr std::size_t kCount = 2;
  static constexpr int kBias = 0;
  static uint64x2_t load(const char* bytes) { return read<uint64x2_t, 8>(bytes); }
  static Total<T> total(uint64x2_t partial) { return partial[0] + partial[1]; }
};

template <>
struct Lanes<float> {
  // Given a plain + on float vectors, GCC silently adds them lane by lane.
  struct Partial {
    float32x4_t lanes;
    Partial operator+(Partial other) const { return {vaddq_f32(lanes, other.lanes)}; }
  };
  static constexpr std::size_t kCount = 8;
  static constexpr int kBias = 0;

  static Partial load(const char* bytes) {
    const float32x4x2_t pair = vld2q_f32(reinterpret_cast<const float*>(bytes));
    return {vaddq_f32(pair.val[0], pair.val[1])};
  }

  static double total(Partial partial) {
    const float32x2_t half = vadd_f32(vget_low_f32(partial.lanes), vget_high_f32(partial.lanes));
    return vget_lane_f32(vpadd_f32(half, half), 0);
  }
};

// The Cortex-A9 has no lanes of doubles.
template <>
struct Lanes<double> {
  static constexpr std::size_t kCount = 1;
  static constexpr int kBias = 0;
  static double load(const char* bytes) { return read<double>(bytes); }
  static double total(double partial) { return partial; }
};

}  // namespace
}  // namespace Accept::reduction
