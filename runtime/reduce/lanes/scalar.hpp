// One lane, for processors with no SIMD that we know.
#pragma once

#include "lanes/common.hpp"

namespace Accept::reduction {
namespace {

constexpr Simd kSimd = Simd::kNone;

template <class T>
struct Lanes {
  using Partial = std::conditional_t<std::is_floating_point_v<T>, T,
                                     std::conditional_t<sizeof(T) <= 2, std::int32_t, std::uint64_t>>;
  static constexpr std::size_t kCount = 1;
  static constexpr int kBias = 0;
  static Partial load(const char* bytes) { return static_cast<Partial>(read<T>(bytes)); }
  static Total<T> total(Partial partial) { return static_cast<Total<T>>(partial); }
};

}  // namespace
}  // namespace Accept::reduction
