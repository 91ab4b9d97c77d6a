// The few vector operations that the kernel needs, for the instruction set being compiled.
//
// xsimd 8.1 has no multiply-add, product by lane or transpose for 32-bit NEON. With its arithmetic the
// published shapes took 16 to 64% more instructions on the Cortex-A9.
//
// The kernel's headers are compiled several times in one program with different instruction sets. Their
// namespace is unnamed so that the linker never swaps one build's function for another's.
#pragma once

#include <stdint.h>

#if defined(__ARM_NEON) && !defined(__aarch64__)
#define ACCEPT_NEON32
#include <arm_neon.h>
#elif defined(__AVX__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#define ACCEPT_INLINE __attribute__((always_inline)) inline
#define ACCEPT_UNROLL _Pragma("GCC unroll 16")

namespace Accept::simd {
namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX__)
constexpr int kLanes = 8;
#elif defined(__SSE2__) || defined(__ARM_NEON)
constexpr int kLanes = 4;
#else
constexpr int kLanes = 1;
#endif

template <class Element, int Lanes>
struct VectorOf {
  typedef Element type __attribute__((vector_size(sizeof(Element) * Lanes)));
};
template <class Element>
struct VectorOf<Element, 1> {
  using type = Element;
};
#ifdef ACCEPT_NEON32
template <>
struct VectorOf<float, 4> {
  using type = float32x4_t;
};
#endif

template <int Lanes>
using Floats = typename VectorOf<float, Lanes>::type;
template <class V>
constexpr int kLanesOf = sizeof(V) / sizeof(float);

#ifdef ACCEPT_NEON32
// NEON flushes denormals, so GCC turns the operators of vector types into scalar code. Intrinsics are kept.
using Quad = float32x4_t;

template <class V>
ACCEPT_INLINE V load(const float* from) {
  return vld1q_f32(from);
}
template <class V>
ACCEPT_INLINE V splat(float value) {
  return vdupq_n_f32(value);
}
ACCEPT_INLINE void store(float* to, Quad a) { vst1q_f32(to, a); }
ACCEPT_INLINE Quad add(Quad a, Quad b) { return vaddq_f32(a, b); }
ACCEPT_INLINE Quad subtract(Quad a, Quad b) { return vsubq_f32(a, b); }
ACCEPT_INLINE Quad add_product(Quad sum, Quad a, Quad b) { return vmlaq_f32(sum, a, b); }
ACCEPT_INLINE Quad subtract_product(Quad sum, Quad a, Quad b) { return vmlsq_f32(sum, a, b); }
ACCEPT_INLINE Quad at_least(Quad limit, Quad a) { return vmaxq_f32(limit, a); }
ACCEPT_INLINE Quad at_most(Quad limit, Quad a) { return vminq_f32(limit, a); }

ACCEPT_INLINE Quad divide(Quad a, Quad b) {
  Quad inverse = vrecpeq_f32(b);
  inverse = vmulq_f32(inverse, vrecpsq_f32(b, inverse));
  return vmulq_f32(vmulq_f32(a, inverse), vrecpsq_f32(b, inverse));
}

// sum + a * factors[lane], where four factors are loaded at once.
ACCEPT_INLINE Quad add_multiple(Quad sum, Quad a, const float* factors, int lane) {
  const Quad four = vld1q_f32(factors + lane / 4 * 4);
  const float32x2_t two = lane % 4 < 2 ? vget_low_f32(four) : vget_high_f32(four);
  return lane % 2 == 0 ? vmlaq_lane_f32(sum, a, two, 0) : vmlaq_lane_f32(sum, a, two, 1);
}
#else
template <class V>
ACCEPT_INLINE V load(const float* from) {
  V a;
  __builtin_memcpy(&a, from, sizeof a);
  return a;
}
template <class V>
ACCEPT_INLINE V splat(float value) {
  return value - V{};
}
template <class V>
ACCEPT_INLINE void store(float* to, V a) {
  __builtin_memcpy(to, &a, sizeof a);
}
ACCEPT_INLINE auto add(auto a, auto b) { return a + b; }
ACCEPT_INLINE auto subtract(auto a, auto b) { return a - b; }
ACCEPT_INLINE auto divide(auto a, auto b) { return a / b; }
ACCEPT_INLINE auto add_product(auto sum, auto a, auto b) { return sum + a * b; }
ACCEPT_INLINE auto subtract_product(auto sum, auto a, auto b) { return sum - a * b; }
ACCEPT_INLINE auto add_multiple(auto sum, auto a, const float* factors, int lane) {
  return sum + a * factors[lane];
}

// Both let a NaN in `a` through. GCC does not find x86's single instructions for them by itself.
ACCEPT_INLINE auto at_least(auto limit, auto a) { return limit > a ? limit : a; }
ACCEPT_INLINE auto at_most(auto limit, auto a) { return limit < a ? limit : a; }
#ifdef __SSE2__
ACCEPT_INLINE Floats<4> at_least(Floats<4> limit, Floats<4> a) { return _mm_max_ps(limit, a); }
ACCEPT_INLINE Floats<4> at_most(Floats<4> limit, Floats<4> a) { return _mm_min_ps(limit, a); }
#endif
#ifdef __AVX__
ACCEPT_INLINE Floats<8> at_least(Floats<8> limit, Floats<8> a) { return _mm256_max_ps(limit, a); }
ACCEPT_INLINE Floats<8> at_most(Floats<8> limit, Floats<8> a) { return _mm256_min_ps(limit, a); }
#endif
#ifdef __AVX512F__
// Dividing 16 lanes takes longer than all the rest of a sigmoid, so an estimate is refined instead.
ACCEPT_INLINE Floats<16> divide(Floats<16> a, Floats<16> b) {
  const Floats<16> inverse = _mm512_maskz_rcp14_ps(-1, b), rough = a * inverse;
  return rough + inverse * (a - rough * b);
}
ACCEPT_INLINE Floats<16> at_least(Floats<16> limit, Floats<16> a) {
  return _mm512_maskz_max_ps(-1, limit, a);
}
ACCEPT_INLINE Floats<16> at_most(Floats<16> limit, Floats<16> a) { return _mm512_maskz_min_ps(-1, limit, a); }
#endif
#endif

// NEON's loads and stores can advance their pointer but take no offset. Hiding the pointer keeps GCC from
// turning the steps back into offsets, each of which costs an addition.
template <class V, class Float>
ACCEPT_INLINE void advance(Float*& pointer) {
  pointer += kLanesOf<V>;
#ifdef ACCEPT_NEON32
  asm("" : "+r"(pointer));
#endif
}

template <class V>
ACCEPT_INLINE V load_next(const float*& from) {
  const V a = load<V>(from);
  advance<V>(from);
  return a;
}

template <class V>
ACCEPT_INLINE void store_next(float*& to, V a) {
  store(to, a);
  advance<V>(to);
}

template <int... Lane>
struct LaneList {};
template <int Count, int... Lane>
constexpr auto list_lanes() {
  if constexpr (Count == 0) {
    return LaneList<Lane...>{};
  } else {
    return list_lanes<Count - 1, Count - 1, Lane...>();
  }
}

// Lane l of the result is lane Source(l) of a followed by b.
template <auto Source, class V, int... Lane>
ACCEPT_INLINE auto pick(V a, V b, LaneList<Lane...>) {
  return __builtin_shufflevector(a, b, Source(Lane)...);
}

// In each of four lanes.
template <class V>
ACCEPT_INLINE auto sum_of_lanes(V a) {
  if constexpr (constexpr int kHalf = kLanesOf<V> / 2; kHalf >= 4) {
    return sum_of_lanes(add(pick<[](int lane) { return lane; }>(a, a, list_lanes<kHalf>()),
                            pick<[](int lane) { return lane + kHalf; }>(a, a, list_lanes<kHalf>())));
  } else {
    a = add(a, pick<[](int lane) { return lane ^ 2; }>(a, a, list_lanes<4>()));
    return add(a, pick<[](int lane) { return lane ^ 1; }>(a, a, list_lanes<4>()));
  }
}

// Moves each lane's lowest bits into the exponent.
template <class V>
ACCEPT_INLINE V low_bits_as_exponent(V a) {
  using Bits = typename VectorOf<uint32_t, kLanesOf<V>>::type;
  return __builtin_bit_cast(V, __builtin_bit_cast(Bits, a) << 23);
}

}  // namespace
}  // namespace Accept::simd
