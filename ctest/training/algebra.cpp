#include "training/algebra.hpp"

#include <algorithm>
#include <cmath>

namespace Accept::training {
namespace {

template <class Real>
struct Packed {
  typedef Real Vector __attribute__((vector_size(32), may_alias));
  static constexpr std::size_t kLanes = sizeof(Vector) / sizeof(Real);
  static constexpr std::size_t kVectors = kBatch / kLanes;
  Vector at[kVectors];
} __attribute__((may_alias));

// Tiles at an edge repeat the last row.
template <class Real>
__attribute__((always_inline)) inline const Packed<Real>& packed(const Row<Real>* rows, std::size_t index,
                                                                 std::size_t count) {
  return reinterpret_cast<const Packed<Real>&>(rows[std::min(index, count - 1)]);
}

template <class Work>
void with_widest_vectors(Work work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return [&]() __attribute__((target("avx2"))) {
      work();
    }
  ();
#endif
  work();
}

}  // namespace

template <class Real>
void combine(Factors<Real> factors, const Row<Real>* in, std::size_t inputs, Row<Real>* out,
             std::size_t outputs) {
  with_widest_vectors([=]() __attribute__((always_inline)) {
    for (std::size_t first = 0; first < outputs; first += 2) {
      const std::size_t pair[] = {first, std::min(first + 1, outputs - 1)};
      for (std::size_t start = 0; start < Packed<Real>::kVectors; start += 4) {
        typename Packed<Real>::Vector sums[2][4] = {};
        for (std::size_t i = 0; i < inputs; ++i) {
#pragma GCC unroll 8
          for (int t = 0; t < 8; ++t) {
            const Real factor = factors.data[pair[t / 4] * factors.out_stride + i * factors.in_stride];
            sums[t / 4][t % 4] += factor * packed(in, i, inputs).at[start + t % 4];
          }
        }
#pragma GCC unroll 8
        for (int t = 0; t < 8; ++t) {
          reinterpret_cast<Packed<Real>&>(out[pair[t / 4]]).at[start + t % 4] = sums[t / 4][t % 4];
        }
      }
    }
  });
}

template <class Real>
void add_dots(const Row<Real>* a, std::size_t a_count, const Row<Real>* b, std::size_t b_count, Real* sums) {
  with_widest_vectors([=]() __attribute__((always_inline)) {
    for (std::size_t i = 0; i < a_count; i += 3) {
      for (std::size_t j = 0; j < (a == b ? i + 1 : b_count); j += 3) {
        typename Packed<Real>::Vector dots[9] = {};
#pragma GCC unroll 1
        for (std::size_t v = 0; v < Packed<Real>::kVectors; ++v) {
#pragma GCC unroll 9
          for (int t = 0; t < 9; ++t) {
            dots[t] += packed(a, i + t / 3, a_count).at[v] * packed(b, j + t % 3, b_count).at[v];
          }
        }
#pragma GCC unroll 9
        for (int t = 0; t < 9; ++t) {
          Real dot = 0;
          for (std::size_t lane = 0; lane < Packed<Real>::kLanes; ++lane) dot += dots[t][lane];
          if (i + t / 3 < a_count && j + t % 3 < b_count) sums[(i + t / 3) * b_count + j + t % 3] += dot;
        }
      }
    }
  });
}

template void combine(Factors<float>, const Row<float>*, std::size_t, Row<float>*, std::size_t);
template void combine(Factors<double>, const Row<double>*, std::size_t, Row<double>*, std::size_t);
template void add_dots(const Row<float>*, std::size_t, const Row<float>*, std::size_t, float*);
template void add_dots(const Row<double>*, std::size_t, const Row<double>*, std::size_t, double*);

bool solve_cholesky(std::vector<double> matrix, std::vector<double>& values) {
  const std::size_t size = values.size();
  for (std::size_t i = 0; i < size; ++i) {
    double* row = &matrix[i * size];
    for (std::size_t j = 0; j <= i; ++j) {
      double rest = row[j];
      for (std::size_t k = 0; k < j; ++k) rest -= row[k] * matrix[j * size + k];
      if (j == i && !(rest > 0)) return false;
      row[j] = j == i ? std::sqrt(rest) : rest / matrix[j * size + j];
    }
    for (std::size_t k = 0; k < i; ++k) values[i] -= row[k] * values[k];
    values[i] /= row[i];
  }
  for (std::size_t i = size; i-- > 0;) {
    values[i] /= matrix[i * size + i];
    for (std::size_t k = 0; k < i; ++k) values[k] -= matrix[i * size + k] * values[i];
  }
  return true;
}

}  // namespace Accept::training
