// Turns kLanes rows of Width floats into Width vectors with one row in each lane, and back.
// The vectors lie Stride floats apart. Nothing outside the rows is read or written.
#pragma once

#include "vector.hpp"

namespace Accept::simd {
namespace {

using Vector = Floats<kLanes>;

// Replaces a and b by the first and second half of the lanes that Source picks.
template <auto Source, class V>
ACCEPT_INLINE void shuffle(V& a, V& b) {
  const V first = pick<Source>(a, b, list_lanes<kLanes>());
  b = pick<[](int lane) { return Source(lane + kLanes); }>(a, b, list_lanes<kLanes>());
  a = first;
}

// Shuffles are cheap only within groups of four lanes. Loads and stores move the groups.
constexpr int unzipped_in_fours(int lane) {
  return lane % 4 / 2 * kLanes + lane % kLanes / 4 * 4 + lane % 2 * 2 + lane / kLanes;
}
constexpr int zipped_in_fours(int lane) {
  return lane % 2 * kLanes + lane % kLanes / 4 * 4 + lane % 4 / 2 + lane / kLanes * 2;
}

// Transposes the 4 x 4 matrix in each group of four lanes.
template <class V>
ACCEPT_INLINE void transpose_fours(V (&v)[4]) {
  shuffle<zipped_in_fours>(v[0], v[2]);
  shuffle<zipped_in_fours>(v[1], v[3]);
  shuffle<zipped_in_fours>(v[0], v[1]);
  shuffle<zipped_in_fours>(v[2], v[3]);
}

// Loads four floats from every fourth row.
template <int Width, int Lanes = kLanes>
ACCEPT_INLINE Floats<Lanes> load_fours(const float* rows) {
  if constexpr (Lanes > 4) {
    const auto low = load_fours<Width, Lanes / 2>(rows);
    const auto high = load_fours<Width, Lanes / 2>(rows + Lanes / 2 * Width);
    return pick<[](int lane) { return lane; }>(low, high, list_lanes<Lanes>());
  } else if constexpr (Width == 3) {
    return Floats<4>{rows[0], rows[1], rows[2], 0};
  } else {
    return load<Floats<4>>(rows);
  }
}

template <int Width, class V>
ACCEPT_INLINE void store_fours(float* rows, V fours) {
  if constexpr (constexpr int kHalf = kLanesOf<V> / 2; kHalf >= 4) {
    store_fours<Width>(rows, pick<[](int lane) { return lane; }>(fours, fours, list_lanes<kHalf>()));
    store_fours<Width>(rows + kHalf * Width,
                       pick<[](int lane) { return lane + kHalf; }>(fours, fours, list_lanes<kHalf>()));
  } else if constexpr (Width == 3) {
    ACCEPT_UNROLL for (int i = 0; i < 3; ++i) rows[i] = fours[i];
  } else {
    store(rows, fours);
  }
}

// Calls move(first, skip) for columns first + skip to first + 3. The last four overlap the ones before.
template <int Width>
ACCEPT_INLINE void for_each_four(auto move) {
  for (int first = 0; first + 4 <= Width; first += 4) move(first, 0);
  if constexpr (Width == 3) {
    move(0, 0);
  } else if constexpr (Width % 4 != 0) {
    move(Width - 4, 4 - Width % 4);
  }
}

template <int Width, int Stride, class V = Vector>
ACCEPT_INLINE void rows_to_lanes(const float* rows, float* lanes) {
  if constexpr (Width == 1 || kLanes == 1) {
    ACCEPT_UNROLL for (int i = 0; i < Width; ++i) store(lanes + i * Stride, load<V>(rows + i));
  } else if constexpr (Width == 2) {
    V a = load_fours<Width>(rows), b = load_fours<Width>(rows + 4);
    shuffle<unzipped_in_fours>(a, b);
    store(lanes, a);
    store(lanes + Stride, b);
  } else {
    for_each_four<Width>([=](int first, int skip) __attribute__((always_inline)) {
      V v[4];
      ACCEPT_UNROLL for (int i = 0; i < 4; ++i) v[i] = load_fours<Width>(rows + i * Width + first);
      transpose_fours(v);
      ACCEPT_UNROLL for (int i = skip; i < (Width == 3 ? 3 : 4); ++i)
          store(lanes + (first + i) * Stride, v[i]);
    });
  }
}

template <int Width, int Stride, class V = Vector>
ACCEPT_INLINE void lanes_to_rows(const float* lanes, float* rows) {
  if constexpr (Width == 1 || kLanes == 1) {
    ACCEPT_UNROLL for (int i = 0; i < Width; ++i) store(rows + i, load<V>(lanes + i * Stride));
  } else if constexpr (Width == 2) {
    V a = load<V>(lanes), b = load<V>(lanes + Stride);
    shuffle<zipped_in_fours>(a, b);
    store_fours<Width>(rows, a);
    store_fours<Width>(rows + 4, b);
  } else {
    for_each_four<Width>([=](int first, int) __attribute__((always_inline)) {
      V v[4];
      ACCEPT_UNROLL for (int i = 0; i < 4; ++i) v[i] = load<V>(lanes + (first + i % Width) * Stride);
      transpose_fours(v);
      ACCEPT_UNROLL for (int i = 0; i < 4; ++i) store_fours<Width>(rows + i * Width + first, v[i]);
    });
  }
}

}  // namespace
}  // namespace Accept::simd
