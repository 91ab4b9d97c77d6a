// The types that can be summed, and the types of their sums.
#pragma once

#include <cstdint>
#include <type_traits>

namespace Accept {

template <class T>
concept Summable = (std::is_integral_v<T> && sizeof(T) <= 8 && !std::is_same_v<T, bool>) ||
                   std::is_same_v<T, float> || std::is_same_v<T, double>;

// Integer sums wrap modulo 2^64.
template <Summable T>
using Sum = std::conditional_t<std::is_floating_point_v<T>, double,
                               std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

}  // namespace Accept
