#include "training/algebra.hpp"

// Eigen would size its blocks, and so order its sums, by the processor's caches. A seed must repeat anywhere.
#define EIGEN_NO_CPUID
#define EIGEN_NO_DEBUG
#include <Eigen/Cholesky>

namespace Accept::training {
namespace {

template <class Real>
auto view(const Real* data, std::size_t rows, std::size_t columns) {
  return Eigen::Map<Eigen::MatrixX<Real>>(const_cast<Real*>(data), rows, columns);
}

// One column for each of our rows.
template <class Real>
auto view(const Matrix<Real>& matrix) {
  return view(reinterpret_cast<const Real*>(matrix.data()), kBatch, matrix.size());
}

}  // namespace

template <class Real>
void weigh(const Matrix<Real>& in, const Real* weights, Matrix<Real>& out) {
  view(out).noalias() = view(in) * view(weights, in.size(), out.size());
}

template <class Real>
void weigh_backward(const Matrix<Real>& out, const Real* weights, Matrix<Real>& in) {
  view(in).noalias() = view(out) * view(weights, in.size() + 1, out.size()).topRows(in.size()).transpose();
}

template void weigh(const Matrix<float>&, const float*, Matrix<float>&);
template void weigh(const Matrix<double>&, const double*, Matrix<double>&);
template void weigh_backward(const Matrix<float>&, const float*, Matrix<float>&);
template void weigh_backward(const Matrix<double>&, const double*, Matrix<double>&);

void find_dots(const Matrix<float>& a, const Matrix<float>& b, float* dots) {
  view(dots, b.size(), a.size()).noalias() = view(b).transpose() * view(a);
}

void add_normal_equations(const Matrix<double>& jacobian, const Row<double>& residual,
                          std::vector<double>& matrix, std::vector<double>& values) {
  const std::size_t size = values.size();
  view(matrix.data(), size, size).selfadjointView<Eigen::Lower>().rankUpdate(view(jacobian).transpose());
  for (std::size_t w = 0; w < size; ++w)
    values[w] += view(jacobian).col(w).dot(view(residual.at, kBatch, 1).col(0));
}

bool solve_cholesky(const std::vector<double>& matrix, std::vector<double>& values) {
  const Eigen::LLT<Eigen::MatrixXd> factors(view(matrix.data(), values.size(), values.size()));
  Eigen::Map<Eigen::VectorXd> x(values.data(), values.size());
  factors.solveInPlace(x);
  return factors.info() == Eigen::Success;
}

}  // namespace Accept::training
