// The innermost loops: a tile of sums that stays in registers, and the activations.
#pragma once

#include "format.hpp"
#include "vector.hpp"

namespace Accept::simd {
namespace {

// Distances in floats within the two operands of a tile.
struct Strides {
  int scalar;       // from one scalar to the next of the same step
  int scalar_step;  // from one step's scalars to the next step's
  int vector_step;
};

// sums[s][v] += scalar s * vector v, for each of Steps steps.
template <int Steps, Strides Stride, class V, int Scalars, int Vectors>
ACCEPT_INLINE void accumulate(V (&sums)[Scalars][Vectors], const float* scalars, const float* vectors) {
#pragma GCC unroll 4
  for (int step = 0; step < Steps; ++step, scalars += Stride.scalar_step, vectors += Stride.vector_step) {
    V operands[Vectors];
    ACCEPT_UNROLL for (int v = 0; v < Vectors; ++v) operands[v] = load<V>(vectors + v * kLanesOf<V>);
    ACCEPT_UNROLL for (int s = 0; s < Scalars; ++s) {
      ACCEPT_UNROLL for (int v = 0; v < Vectors; ++v) {
        if constexpr (Stride.scalar == 1 && Scalars > 1) {
          sums[s][v] = add_multiple(sums[s][v], operands[v], scalars, s);
        } else {
          sums[s][v] = add_product(sums[s][v], operands[v], splat<V>(scalars[s * Stride.scalar]));
        }
      }
    }
  }
}

// With t = n + f and n whole, 2^t is 2^n * q(f) / q(-f) for a quadratic q. So 1 / (1 + 2^t) takes a single
// division, and is right to 3e-7. The formula is homogeneous, which makes t's unit free of cost.
// Each step is taken for all vectors in turn, so that the processor has work while it waits for one.
template <accept_activation Activation, class V, int Count>
ACCEPT_INLINE void squash(V (&t)[Count]) {
  constexpr float kUnit = kExponentUnit;
  // Adding this rounds to a whole number, and leaves that number's biased exponent in the lowest bits.
  const V rounder = splat<V>((0x1.8p23F + 127) * kUnit);
  const V slope = splat<V>(8.67782335F * kUnit), constant = splat<V>(25.03906166F * kUnit * kUnit);
  V n[Count], f[Count], rising[Count], falling[Count];
#define ACCEPT_EACH(step) \
  ACCEPT_UNROLL for (int i = 0; i < Count; ++i) { step; }
  ACCEPT_EACH(t[i] = at_most(splat<V>(40 * kUnit), at_least(splat<V>(-40 * kUnit), t[i])))
  ACCEPT_EACH(n[i] = add(t[i], rounder))
  ACCEPT_EACH(f[i] = subtract(t[i], subtract(n[i], rounder)))
  ACCEPT_EACH(t[i] = add_product(constant, f[i], f[i]))
  ACCEPT_EACH(rising[i] = add_product(t[i], slope, f[i]); falling[i] = subtract_product(t[i], slope, f[i]))
  ACCEPT_EACH(n[i] = low_bits_as_exponent(n[i]); t[i] = add_product(falling[i], n[i], rising[i]))
  ACCEPT_EACH(
      t[i] = divide(Activation == ACCEPT_SIGMOID ? falling[i] : subtract_product(falling[i], n[i], rising[i]),
                    t[i]))
#undef ACCEPT_EACH
}

template <accept_activation Activation, int Stride, class V, int Scalars, int Vectors>
ACCEPT_INLINE void store_activated(float* out, const V (&sums)[Scalars][Vectors]) {
  constexpr int kCount = Scalars * Vectors;
  constexpr int kGroup = kCount % 4 == 0 ? 4 : kCount % 3 == 0 ? 3 : kCount % 2 == 0 ? 2 : 1;
  ACCEPT_UNROLL for (int first = 0; first < kCount; first += kGroup) {
    V group[kGroup];
    ACCEPT_UNROLL for (int i = 0; i < kGroup; ++i) {
      group[i] = sums[(first + i) / Vectors][(first + i) % Vectors];
      if constexpr (Activation == ACCEPT_RELU) group[i] = at_least(splat<V>(0), group[i]);
    }
    if constexpr (Activation == ACCEPT_SIGMOID || Activation == ACCEPT_TANH) squash<Activation>(group);
    ACCEPT_UNROLL for (int i = 0; i < kGroup; ++i) {
      store(out + (first + i) / Vectors * Stride + (first + i) % Vectors * kLanesOf<V>, group[i]);
    }
  }
}

}  // namespace
}  // namespace Accept::simd
