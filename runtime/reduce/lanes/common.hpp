// What the instruction sets share. It has internal linkage, since each is compiled with other flags.
#pragma once

#include "block_sum.hpp"

namespace Accept::reduction {
namespace {

template <class T, std::size_t kBytes>
using Vector [[gnu::vector_size(kBytes)]] = T;

// A load that assumes nothing about the alignment of a vector, or about how the caller named its elements.
template <class T, std::size_t kAlignment = alignof(T)>
T read(const char* bytes) {
  T value;
  __builtin_memcpy(&value, __builtin_assume_aligned(bytes, kAlignment), sizeof value);
  return value;
}

// Adds up a vector's lanes as a tree.
template <class T, std::size_t kBytes>
[[gnu::always_inline]] inline T fold(Vector<T, kBytes> lanes) {
  if constexpr (kBytes == 2 * sizeof(T)) {
    return lanes[0] + lanes[1];
  } else {
    const union {
      Vector<T, kBytes> whole;
      Vector<T, kBytes / 2> halves[2];
    } split{lanes};
    return fold<T, kBytes / 2>(split.halves[0] + split.halves[1]);
  }
}

// 32-bit NEON takes subnormal floats for zero, and says so in two sticky flags. Other processors keep them.
#if defined(__arm__) && defined(__ARM_NEON)
class UnderflowWatch {
 public:
  UnderflowWatch() {
    asm volatile("vmrs %0, fpscr" : "=r"(before_)::"memory");
    if (before_ & kFlags) asm volatile("vmsr fpscr, %0" ::"r"(before_ & ~kFlags) : "memory");
  }

  // Taking the total as an operand keeps this after the additions.
  bool lost_values(double total) const {
    std::uint32_t after = 0;
    asm volatile("vmrs %0, fpscr" : "=r"(after) : "w"(total));
    if (before_ & kFlags) asm volatile("vmsr fpscr, %0" ::"r"(after | (before_ & kFlags)));
    return after & kFlags;
  }

 private:
  static constexpr std::uint32_t kFlags = 0x88;  // input denormal, underflow
  std::uint32_t before_ = 0;
};
#else
struct UnderflowWatch {
  bool lost_values(double /*total*/) const { return false; }
};
#endif

}  // namespace
}  // namespace Accept::reduction
