// One loop for every element type and instruction set. A header in lanes/ supplies, as Lanes<T>:
//   kCount          how many elements one load takes
//   load(bytes)     those elements as a partial sum, in lanes wide enough for kMaxSteps steps of additions
//   with + total(partial)  the lanes added up kBias           what load() added to each element
//
// xsimd has no widening additions. With what it has, 8-bit sums ran at 80 GB/s against 101 here on AVX2, and
// took 4 NEON operations a register against 1. It also took 3 s to compile two types for the Zynq; this takes
// 1 for ten.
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

template <class T>
constexpr std::size_t kLoadsPerStep = std::is_same_v<T, float> ? 16 : 8;

template <class T>
constexpr std::size_t kLoadBytes = Lanes<T>::kCount * sizeof(T);

// How a block is read. On x86, arithmetic between the loads leaves too few of them in flight beyond the first
// cache. Prefetching makes up for that, and what lies beyond the second comes faster still in several
// streams.
struct Reading {
  std::size_t streams = 1;
  std::size_t bytes_ahead = 0;
};
constexpr Reading kNear{}, kMiddle{1, 1024}, kFar{4, 256};
constexpr std::size_t kMiddleBytes = 32 << 10, kFarBytes = 250 << 10;

// A float is rounded 4 times in its step's tree, 7 times as steps are added and at most 4 times across lanes.
// From there it is a double. 15 roundings of 2^-24 keep the error under 1e-6 of the magnitudes at any length.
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
    return left + tree<T, kLoads / 2>(bytes + kLoads / 2 * kLoadBytes<T>);
  }
}

// One step, whose streams lie `gap` bytes apart.
template <class T, std::size_t kLoads, std::size_t kStreams, std::size_t kAhead>
[[gnu::always_inline]] inline auto step(const char* bytes, std::size_t gap) {
  if constexpr (kStreams > 1) {
    const auto left = step<T, kLoads / 2, kStreams / 2, kAhead>(bytes, gap);
    return left + step<T, kLoads / 2, kStreams / 2, kAhead>(bytes + kStreams / 2 * gap, gap);
  } else {
#pragma GCC unroll 16
    for (std::size_t line = 0; kAhead > 0 && line < kLoads * kLoadBytes<T>; line += 64) {
      __builtin_prefetch(bytes + kAhead + line);
    }
    return tree<T, kLoads>(bytes);
  }
}

// Takes whole steps off the front of the block.
template <class T, std::size_t kLoads, const Reading& kReading>
[[gnu::always_inline]] inline Total<T> sum_steps(const char*& bytes, std::size_t& count) {
  constexpr std::size_t kStep = kLoads * Lanes<T>::kCount,
                        kAdvance = kLoads / kReading.streams * kLoadBytes<T>;
  const std::size_t gap = count / kStep * kAdvance;
  Total<T> total = 0;
  while (count >= kStep) {
    const std::size_t steps = count / kStep < kMaxSteps<T> ? count / kStep : kMaxSteps<T>;
    const char* const end = bytes + steps * kAdvance;
    decltype(Lanes<T>::load(bytes)) partial{};
    do {
      partial = partial + step<T, kLoads, kReading.streams, kReading.bytes_ahead>(bytes, gap);
      bytes += kAdvance;
    } while (bytes != end);
    total += Lanes<T>::total(partial);
    if constexpr (Lanes<T>::kBias != 0) total -= static_cast<Total<T>>(Lanes<T>::kBias) * steps * kStep;
    count -= steps * kStep;
  }
  bytes += (kReading.streams - 1) * gap;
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
  Total<T> total = 0;
  if constexpr (kSimd >= Simd::kSse2) {
    if (count * sizeof(T) >= kFarBytes) total = sum_steps<T, kLoadsPerStep<T>, kFar>(bytes, count);
    if (count * sizeof(T) >= kMiddleBytes) total = sum_steps<T, kLoadsPerStep<T>, kMiddle>(bytes, count);
  }
  total += sum_steps<T, kLoadsPerStep<T>, kNear>(bytes, count);
  total += sum_steps<T, 1, kNear>(bytes, count);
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
    const bool aligns = std::is_integral_v<T> && count >= 64 * Lanes<T>::kCount;
    const std::size_t head =
        aligns ? -reinterpret_cast<std::uintptr_t>(bytes) % kLoadBytes<T> / sizeof(T) : 0;
    return sum_one_by_one<T>(bytes, head) + sum_in_lanes<T>(bytes + head * sizeof(T), count - head);
  }
}

#define ACCEPT_INSTANTIATE(T) template Total<T> block_sum<T, kSimd>(const void*, std::size_t);
ACCEPT_FOR_EACH_ELEMENT(ACCEPT_INSTANTIATE)

}  // namespace Accept::reduction
