// One loop for every element type and instruction set. A header in lanes/ supplies, as Lanes<T>:
//   kCount          how many elements one load takes
//   load(bytes)     those elements as a partial sum, in lanes wide enough for kMaxSteps steps of additions
//   with + total(partial)  the lanes added up kBias           what load() added to each element
#include "block_sum.hpp"

#if defined(__x86_64__)
#include "lanes/x86.hpp"
#elif defined(__ARM_NEON)
#include "lanes/neon.hpp"
#else
#include "lanes/scalar.hpp"
#endif

namespace Accept::reduction {
namespace {

constexpr std::size_t kLoadsPerStep = 8;

// A float is rounded 3 times in its step's tree, 7 times as steps are added and at most 4 times across lanes.
// From there it is a double. 14 roundings of 2^-24 keep the error under 1e-6 of the magnitudes at any length.
// Integers are limited by 8-bit elements in NEON's 16-bit lanes, and otherwise by 16-bit halves in 32 bits.
template <class T>
constexpr std::size_t kMaxSteps = std::is_same_v<T, float> || (sizeof(T) == 1 && kSimd == Simd::kNeon) ? 8
                                                                                                       : 256;

template <class T, std::size_t kLoads>
[[gnu::always_inline]] inline auto tree(const char* bytes) {
  if constexpr (kLoads == 1) {
    return Lanes<T>::load(bytes);
  } else {
    const auto left = tree<T, kLoads / 2>(bytes);
    return left + tree<T, kLoads / 2>(bytes + kLoads / 2 * Lanes<T>::kCount * sizeof(T));
  }
}

// On x86, the arithmetic between loads leaves too few of them in flight to match a loop that only loads.
template <std::size_t kBytes>
[[gnu::always_inline]] inline void prefetch([[maybe_unused]] const char* bytes) {
#ifdef __x86_64__
#pragma GCC unroll 8
  for (std::size_t line = 0; line < kBytes / 64; ++line) __builtin_prefetch(bytes + 1024 + 64 * line);
#endif
}

// Takes whole steps of kLoads loads off the front of the block.
template <class T, std::size_t kLoads>
[[gnu::always_inline]] inline Total<T> sum_steps(const char*& bytes, std::size_t& count) {
  constexpr std::size_t kStep = kLoads * Lanes<T>::kCount;
  Total<T> total = 0;
  while (count >= kStep) {
    const std::size_t taken = count >= kMaxSteps<T> * kStep ? kMaxSteps<T> * kStep : count / kStep * kStep;
    const char* const end = bytes + taken * sizeof(T);
    decltype(Lanes<T>::load(bytes)) partial{};
    do {
      prefetch<kStep * sizeof(T)>(bytes);
      partial = partial + tree<T, kLoads>(bytes);
      bytes += kStep * sizeof(T);
    } while (bytes != end);
    total += Lanes<T>::total(partial);
    if constexpr (Lanes<T>::kBias != 0) total -= static_cast<Total<T>>(Lanes<T>::kBias) * taken;
    count -= taken;
  }
  return total;
}

template <class T>
Total<T> sum_one_by_one(const char* bytes, std::size_t count) {
  Total<T> total = 0;
  for (; count > 0; --count, bytes += sizeof(T)) total += static_cast<Total<T>>(read<T>(bytes));
  return total;
}

template <class T>
[[gnu::always_inline]] inline Total<T> sum_in_lanes(const char* bytes, std::size_t count) {
  Total<T> total = sum_steps<T, kLoadsPerStep>(bytes, count);
  total += sum_steps<T, 1>(bytes, count);
  return total + sum_one_by_one<T>(bytes, count);
}

}  // namespace

template <class T, Simd>
Total<T> block_sum(const void* values, std::size_t count) {
  const char* const bytes = static_cast<const char*>(values);
  if constexpr (std::is_same_v<T, float>) {
    // Float lanes can overflow, or lose tiny values, where a double does not. That is rare: start again.
    const UnderflowWatch watch;
    const double total = sum_in_lanes<T>(bytes, count);
    return __builtin_isfinite(total) && !watch.lost_values(total) ? total : sum_one_by_one<T>(bytes, count);
  } else {
    // Integers can be added in any order, so start the loads where none straddles two cache lines.
    constexpr std::size_t kLoadBytes = Lanes<T>::kCount * sizeof(T);
    const bool aligns = std::is_integral_v<T> && count >= 64 * Lanes<T>::kCount;
    const std::size_t head = aligns ? -reinterpret_cast<std::uintptr_t>(bytes) % kLoadBytes / sizeof(T) : 0;
    return sum_one_by_one<T>(bytes, head) + sum_in_lanes<T>(bytes + head * sizeof(T), count - head);
  }
}

#define ACCEPT_INSTANTIATE(T) template Total<T> block_sum<T, kSimd>(const void*, std::size_t);
ACCEPT_FOR_EACH_ELEMENT(ACCEPT_INSTANTIATE)

}  // namespace Accept::reduction
