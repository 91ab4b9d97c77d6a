// SSE2, AVX2 and AVX-512, which differ here only in width.
#pragma once

#include "lanes/common.hpp"

// <immintrin.h> takes longer to compile than all the rest, so the two instructions are named directly.
namespace Accept::reduction {
namespace {

#if defined(ACCEPT_SIMD_AVX512)
constexpr Simd kSimd = Simd::kAvx512;
constexpr std::size_t kWidth = 64;
#elif defined(ACCEPT_SIMD_AVX2)
constexpr Simd kSimd = Simd::kAvx2;
constexpr std::size_t kWidth = 32;
#else
constexpr Simd kSimd = Simd::kSse2;
constexpr std::size_t kWidth = 16;
#endif

template <class T>
using Register = Vector<T, kWidth>;

template <class T>
Register<T> load_register(const char* bytes) {
  return read<Register<T>, 1>(bytes);
}

// The sum of each eight unsigned bytes.
inline Register<std::uint64_t> add_octets(Register<std::uint8_t> bytes) {
  Register<std::uint64_t> sums{};
  if constexpr (kSimd == Simd::kSse2) {
    asm("psadbw %1, %0" : "+x"(sums) : "x"(bytes));
  } else {
    asm("vpsadbw %2, %1, %0" : "=v"(sums) : "v"(sums), "vm"(bytes));
  }
  return sums;
}

// The sum of each two signed 16-bit lanes.
inline Register<std::int32_t> add_pairs(Register<std::int16_t> words) {
  auto sums = Register<std::int32_t>{} + 0x10001;
  if constexpr (kSimd == Simd::kSse2) {
    asm("pmaddwd %1, %0" : "+x"(sums) : "x"(words));
  } else {
    asm("vpmaddwd %2, %1, %0" : "=v"(sums) : "v"(sums), "vm"(words));
  }
  return sums;
}

// float, double and 64-bit integers need no widening.
template <class T>
struct Lanes {
  using Lane = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  static constexpr std::size_t kCount = kWidth / sizeof(T);
  static constexpr int kBias = 0;
  static Register<Lane> load(const char* bytes) { return load_register<Lane>(bytes); }
  static Total<T> total(Register<Lane> partial) { return fold<Lane, kWidth>(partial); }
};

template <class T>
requires(sizeof(T) == 1) struct Lanes<T> {
  static constexpr std::size_t kCount = kWidth;
  static constexpr int kBias = std::is_signed_v<T> ? 0x80 : 0;
  static auto load(const char* bytes) {
    return add_octets(load_register<std::uint8_t>(bytes) ^ std::uint8_t{kBias});
  }
  static Total<T> total(Register<std::uint64_t> partial) { return fold<std::uint64_t, kWidth>(partial); }
};

template <class T>
requires(sizeof(T) == 2) struct Lanes<T> {
  static constexpr std::size_t kCount = kWidth / 2;
  static constexpr int kBias = std::is_signed_v<T> ? 0 : -0x8000;
  static auto load(const char* bytes) {
    return add_pairs(load_register<std::int16_t>(bytes) ^ std::int16_t{kBias});
  }
  static Total<T> total(Register<std::int32_t> partial) {
    return static_cast<Total<T>>(fold<std::int32_t, kWidth>(partial));
  }
};

// Widening to 64 bits would double the work. Let the sum wrap, and keep that of the upper halves beside it:
// together they give the sum of the lower halves, as long as that fits in 32 bits.
template <class T>
requires(sizeof(T) == 4 && std::is_integral_v<T>) struct Lanes<T> {
  struct Partial {
    Register<std::uint32_t> wrapped;
    Register<T> upper;
    Partial operator+(const Partial& other) const { return {wrapped + other.wrapped, upper + other.upper}; }
  };
  static constexpr std::size_t kCount = kWidth / 4;
  static constexpr int kBias = 0;

  static Partial load(const char* bytes) {
    auto values = load_register<T>(bytes);
    asm("" : "+v"(values));  // or it is loaded once for each use
    return {reinterpret_cast<Register<std::uint32_t>>(values), values >> 16};
  }

  static Total<T> total(const Partial& partial) {
    const auto upper = static_cast<std::uint64_t>(fold<T, kWidth>(partial.upper)) << 16;
    return upper + static_cast<std::uint32_t>(fold<std::uint32_t, kWidth>(partial.wrapped) - upper);
  }
};

}  // namespace
}  // namespace Accept::reduction
