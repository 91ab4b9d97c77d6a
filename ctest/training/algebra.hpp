// The linear algebra of training. Rows always hold one batch, which lets two small kernels run near the
// processor's peak. They add in a fixed order and never fuse, so every instruction set gives the same bits.
#pragma once

#include <cstddef>
#include <vector>

namespace Accept::training {

constexpr std::size_t kBatch = 128;

// One quantity for each sample of a batch.
template <class Real>
struct alignas(64) Row {
  Real at[kBatch];
};

template <class Real>
struct Factors {
  const Real* data;
  std::size_t out_stride;
  std::size_t in_stride;
};

// out[o] = the sum over i of factors(o, i) * in[i]
template <class Real>
void combine(Factors<Real> factors, const Row<Real>* in, std::size_t inputs, Row<Real>* out,
             std::size_t outputs);

// sums[i * b_count + j] += a[i] . b[j]. If a is b, the part above the diagonal may be left out.
template <class Real>
void add_dots(const Row<Real>* a, std::size_t a_count, const Row<Real>* b, std::size_t b_count, Real* sums);

// Replaces `values` by x with matrix * x = values. Reads the lower half. False if it is not positive
// definite.
bool solve_cholesky(std::vector<double> matrix, std::vector<double>& values);

}  // namespace Accept::training
