// The innermost loop: a tile of sums that stays in registers.
#pragma once

#include "activation.hpp"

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
  for (int step = 0; step < Steps; ++step, scalars += Stride.scalar_step) {
    V operands[Vectors];
    ACCEPT_UNROLL for (V& operand : operands) operand = load_next<V>(vectors);
    vectors += Stride.vector_step - Vectors * kLanesOf<V>;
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

template <accept_activation Activation, bool Smooth, int Stride, class V, int Scalars, int Vectors>
ACCEPT_INLINE void store_activated(float* out, const V (&sums)[Scalars][Vectors]) {
  ACCEPT_UNROLL for (int s = 0; s < Scalars; ++s) {
    ACCEPT_UNROLL for (int v = 0; v < Vectors; ++v) {
      const V clamped = clamp<Activation>(sums[s][v]);
      store_next(out, Smooth ? smooth<Activation>(clamped) : clamped);
    }
    out += Stride - Vectors * kLanesOf<V>;
  }
}

}  // namespace
}  // namespace Accept::simd
