// What Accept::sum is timed against. Each peer is compiled for this very processor, free to reorder
// additions.
#pragma once

#include <accept/summable.hpp>
#include <cstddef>

namespace peers {

// The faster of the two forms of each library counts.
template <class T>
struct Sums {
  static Accept::Sum<T> openmp(const T* values, std::size_t count);
  static Accept::Sum<T> openmp_simd(const T* values, std::size_t count);  // one thread
  static Accept::Sum<T> tbb_auto(const T* values, std::size_t count);
  static Accept::Sum<T> tbb_static(const T* values, std::size_t count);
};

// Loads every byte once and computes nothing, each OpenMP thread its own part in kStreams streams, `passes`
// times between one fork and its join.
template <std::size_t kStreams>
void load(const void* bytes, std::size_t size, unsigned threads, std::size_t passes);

}  // namespace peers
