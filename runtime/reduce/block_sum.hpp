// The sum of one block on one core.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

// Applies a macro to each element type.
#define ACCEPT_FOR_EACH_ELEMENT(apply)                                                                \
  apply(std::int8_t) apply(std::uint8_t) apply(std::int16_t) apply(std::uint16_t) apply(std::int32_t) \
      apply(std::uint32_t) apply(std::int64_t) apply(std::uint64_t) apply(float) apply(double)

namespace Accept::reduction {

// Signed sums are kept unsigned as well, since they may wrap.
template <class T>
using Total = std::conditional_t<std::is_floating_point_v<T>, double, std::uint64_t>;

enum class Simd { kNone, kNeon, kSse2, kAvx2, kAvx512 };

// block_sum.cpp defines this for the instruction set that it is compiled for.
template <class T, Simd>
Total<T> block_sum(const void* values, std::size_t count);

}  // namespace Accept::reduction
