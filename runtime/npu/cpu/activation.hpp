// The activations. A sigmoid is 1 / (1 + 2^t), where packing has already scaled the sum into t.
//
// With t = n + f and n whole, 2^t is 2^n * q(f) / q(-f) for a quadratic q. That leaves a single division, and
// is right to 3e-7. The formula is homogeneous, so t's small unit costs nothing.
#pragma once

#include "format.hpp"
#include "vector.hpp"

namespace Accept::simd {
namespace {

template <class V>
struct Exponent {
  V power;  // 2^n
  V fraction;
};

template <class V>
struct Ratio {
  V numerator;
  V denominator;
};

// All of a linear or ReLU activation. A smooth one is flat beyond these limits, and `smooth` finishes it.
template <accept_activation Activation, class V>
ACCEPT_INLINE V clamp(V sum) {
  if constexpr (is_smooth(Activation)) {
    return at_most(splat<V>(40 * kExponentUnit), at_least(splat<V>(-40 * kExponentUnit), sum));
  } else {
    return Activation == ACCEPT_RELU ? at_least(splat<V>(0), sum) : sum;
  }
}

template <class V>
ACCEPT_INLINE Exponent<V> split(V t) {
  // Adding this rounds to a whole number, and leaves that number's biased exponent in the lowest bits.
  const V rounder = splat<V>((0x1.8p23F + 127) * kExponentUnit);
  const V rounded = add(t, rounder);
  return {low_bits_as_exponent(rounded), subtract(t, subtract(rounded, rounder))};
}

template <accept_activation Activation, class V>
ACCEPT_INLINE Ratio<V> ratio(Exponent<V> t) {
  constexpr float kSlope = 8.67782335F * kExponentUnit;
  const V constant = splat<V>(25.03906166F * kExponentUnit * kExponentUnit);
  const V rising = add_product(constant, add(t.fraction, splat<V>(kSlope)), t.fraction);
  const V falling = subtract_product(rising, splat<V>(2 * kSlope), t.fraction);
  return {Activation == ACCEPT_SIGMOID ? falling : subtract_product(falling, t.power, rising),
          add_product(falling, t.power, rising)};
}

template <class V>
ACCEPT_INLINE V quotient(Ratio<V> parts) {
  return divide(parts.numerator, parts.denominator);
}

template <accept_activation Activation, class V>
ACCEPT_INLINE V smooth(V t) {
  return is_smooth(Activation) ? quotient(ratio<Activation>(split(t))) : t;
}

// Smooths, in place, at least two groups of Group vectors. One sigmoid is a long chain
// of dependent steps, so each turn takes three groups a third of the way further.
template <accept_activation Activation, class V, int Group>
__attribute__((noinline)) void smooth_all(float* values, int vectors) {
  const float* next = values;
  Exponent<V> exponents[Group];
  Ratio<V> ratios[Group];
  ACCEPT_UNROLL for (Ratio<V>& parts : ratios) parts = ratio<Activation>(split(load_next<V>(next)));
  ACCEPT_UNROLL for (Exponent<V>& exponent : exponents) exponent = split(load_next<V>(next));
  for (int left = vectors - 2 * Group; left > 0; left -= Group) {
    ACCEPT_UNROLL for (int v = 0; v < Group; ++v) {
      store_next(values, quotient(ratios[v]));
      ratios[v] = ratio<Activation>(exponents[v]);
      exponents[v] = split(load_next<V>(next));
    }
  }
  ACCEPT_UNROLL for (const Ratio<V>& parts : ratios) store_next(values, quotient(parts));
  ACCEPT_UNROLL for (const Exponent<V>& exponent : exponents)
      store_next(values, quotient(ratio<Activation>(exponent)));
}

}  // namespace
}  // namespace Accept::simd
