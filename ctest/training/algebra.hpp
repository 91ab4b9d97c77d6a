// The linear algebra of training. Eigen is slow to compile, so only algebra.cpp sees it.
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
using Matrix = std::vector<Row<Real>>;

// out[o] = the sum over i of weights[o * in.size() + i] * in[i]
template <class Real>
void weigh(const Matrix<Real>& in, const Real* weights, Matrix<Real>& out);

// The same weights the other way. `in` lacks the last row, that of the biases.
template <class Real>
void weigh_backward(const Matrix<Real>& out, const Real* weights, Matrix<Real>& in);

// dots[i * b.size() + j] = a[i] . b[j]
void find_dots(const Matrix<float>& a, const Matrix<float>& b, float* dots);

// Adds J J^T to one half of `matrix`, and J r to `values`.
void add_normal_equations(const Matrix<double>& jacobian, const Row<double>& residual,
                          std::vector<double>& matrix, std::vector<double>& values);

// Replaces `values` by x with matrix * x = values. False if the matrix is not positive definite.
bool solve_cholesky(const std::vector<double>& matrix, std::vector<double>& values);

}  // namespace Accept::training
