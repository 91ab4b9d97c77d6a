#include "peers.hpp"

#include <omp.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <functional>

namespace peers {
namespace {

// Floats are added as floats, which is the fastest way, though less accurate than Accept::sum.
template <class T>
using Accumulator = std::conditional_t<std::is_floating_point_v<T>, T, std::uint64_t>;

template <class Total, class T>
Total sum_as(const T* values, std::size_t count) {
  Total total = 0;
#pragma omp simd reduction(+ : total)
  for (std::size_t i = 0; i < count; ++i) total += values[i];
  return total;
}

// Small integers stay in 32 bits for as long as they safely can.
template <class T>
Accumulator<T> sum_serially(const T* values, std::size_t count) {
  if constexpr (sizeof(T) > 2) return sum_as<Accumulator<T>>(values, count);
  Accumulator<T> total = 0;
  for (std::size_t first = 0; first < count; first += 65536) {
    total += sum_as<std::int32_t>(values + first, std::min<std::size_t>(count - first, 65536));
  }
  return total;
}

template <class T, class Partitioner>
Accumulator<T> sum_by_tbb(const T* values, std::size_t count, Partitioner partitioner) {
  using Range = tbb::blocked_range<std::size_t>;
  const auto add = [&](const Range& range, Accumulator<T> total) {
    return total + sum_serially(values + range.begin(), range.size());
  };
  return tbb::parallel_reduce(Range(0, count, 16384), Accumulator<T>{}, add, std::plus(), partitioner);
}

#if defined(__AVX512F__)
using Register [[gnu::vector_size(64)]] = long long;
#elif defined(__AVX__)
using Register [[gnu::vector_size(32)]] = long long;
#else
using Register [[gnu::vector_size(16)]] = long long;
#endif

}  // namespace

template <class T>
Accept::Sum<T> Sums<T>::openmp(const T* values, std::size_t count) {
  Accumulator<T> total = 0;
#pragma omp parallel reduction(+ : total) if (count > 8192)
  {
    const std::size_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
    const std::size_t first = count * thread / threads;
    total += sum_serially(values + first, count * (thread + 1) / threads - first);
  }
  return total;
}

template <class T>
Accept::Sum<T> Sums<T>::openmp_simd(const T* values, std::size_t count) {
  return sum_serially(values, count);
}

template <class T>
Accept::Sum<T> Sums<T>::tbb_auto(const T* values, std::size_t count) {
  return sum_by_tbb(values, count, tbb::auto_partitioner());
}

template <class T>
Accept::Sum<T> Sums<T>::tbb_static(const T* values, std::size_t count) {
  return sum_by_tbb(values, count, tbb::static_partitioner());
}

template struct Sums<std::int8_t>;
template struct Sums<std::int16_t>;
template struct Sums<std::int32_t>;
template struct Sums<std::int64_t>;
template struct Sums<float>;
template struct Sums<double>;

template <std::size_t kStreams>
void load(const void* bytes, std::size_t size, unsigned threads, std::size_t passes) {
  const auto* const registers = reinterpret_cast<const volatile Register*>(
      reinterpret_cast<std::uintptr_t>(bytes) / sizeof(Register) * sizeof(Register));
  const std::size_t length = size / sizeof(Register) / threads / kStreams;
  const auto load_part = [&](std::size_t part) {
    const volatile Register* const first = registers + part * kStreams * length;
    for (std::size_t pass = 0; pass < passes; ++pass) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < length; ++i) {
        for (std::size_t stream = 0; stream < kStreams; ++stream)
          [[maybe_unused]] const Register loaded = first[stream * length + i];
      }
    }
  };
  if (threads == 1) return load_part(0);
#pragma omp parallel num_threads(threads)
  load_part(omp_get_thread_num());
}

template void load<1>(const void*, std::size_t, unsigned, std::size_t);
template void load<4>(const void*, std::size_t, unsigned, std::size_t);

}  // namespace peers
