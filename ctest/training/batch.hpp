#pragma once

#include <algorithm>

#include "training/algebra.hpp"
#include "training/model.hpp"

namespace Accept::training {

// Takes up to kBatch samples forwards and backwards through a model. Level 0 is the inputs, and level l + 1
// the neurons of layer l. Each level's values end with a row of ones, which the next layer's biases weigh.
template <class Real>
class Batch {
 public:
  Batch(const Model& model, const Problem& problem) : model_(model), problem_(problem) {
    for (const std::size_t width : model.topology) {
      sums.emplace_back(width);
      slopes.emplace_back(width);
      std::fill_n(values.emplace_back(width + 1).back().at, kBatch, 1);
    }
  }

  // Runs each batch of `rows` forwards, and then calls visit(its rows).
  void for_each(Rows rows, const Real* weights, auto visit) {
    for (std::size_t first = 0; first < rows.size(); first += kBatch) {
      const Rows some = rows.subspan(first, std::min(kBatch, rows.size() - first));
      load(some);
      forward(weights);
      visit(some);
    }
  }

  Loss loss(Metric metric, Rows rows, std::size_t sample, std::size_t output) const {
    const Samples& samples = problem_.samples();
    return problem_.loss(metric, output, values.back()[output].at[sample],
                         samples.row(rows[sample]) + samples.inputs);
  }

  // Takes slopes with respect to the outputs in slopes.back(), and gives those with respect to every sum.
  void backward(const Real* weights) {
    weights += model_.weights.size();
    for (std::size_t level = slopes.size() - 1; level > 0; --level) {
      for (std::size_t n = 0; n < slopes[level].size(); ++n) {
        scale_by_derivative(model_.activations[level - 1], values[level][n], slopes[level][n]);
      }
      weights -= values[level - 1].size() * slopes[level].size();
      if (level > 1) weigh_backward(slopes[level], weights, slopes[level - 1]);
    }
  }

  std::vector<Matrix<Real>> sums, values, slopes;

 private:
  void load(Rows rows) {
    for (const std::size_t row : rows) __builtin_prefetch(problem_.samples().row(row));
    for (std::size_t i = 0; i < model_.topology[0]; ++i) {
      const double offset = problem_.scales()[i].offset, factor = 1 / problem_.scales()[i].spread;
      for (std::size_t s = 0; s < rows.size(); ++s) {
        values[0][i].at[s] = static_cast<Real>((problem_.samples().row(rows[s])[i] - offset) * factor);
      }
    }
  }

  void forward(const Real* weights) {
    for (std::size_t level = 1; level < values.size(); ++level) {
      const std::size_t stride = values[level - 1].size(), width = sums[level].size();
      weigh(values[level - 1], weights, sums[level]);
      for (std::size_t n = 0; n < width; ++n)
        apply(model_.activations[level - 1], sums[level][n], values[level][n]);
      weights += stride * width;
    }
  }

  static void apply(accept_activation activation, const Row<Real>& __restrict sum,
                    Row<Real>& __restrict value) {
    if (activation == ACCEPT_LINEAR) {
      value = sum;
    } else if (activation == ACCEPT_RELU) {
      for (std::size_t s = 0; s < kBatch; ++s) value.at[s] = sum.at[s] > 0 ? sum.at[s] : 0;
    } else {
      for (std::size_t s = 0; s < kBatch; ++s)
        value.at[s] = static_cast<Real>(activate(activation, sum.at[s]));
    }
  }

  static void scale_by_derivative(accept_activation activation, const Row<Real>& __restrict value,
                                  Row<Real>& __restrict slope) {
    if (activation == ACCEPT_RELU) {
      for (std::size_t s = 0; s < kBatch; ++s) slope.at[s] *= value.at[s] > 0 ? Real{1} : Real{0};
    } else if (activation != ACCEPT_LINEAR) {
      const Real shift = activation == ACCEPT_TANH ? 1 : 0;
      for (std::size_t s = 0; s < kBatch; ++s) slope.at[s] *= (shift + value.at[s]) * (1 - value.at[s]);
    }
  }

  const Model& model_;
  const Problem& problem_;
};

}  // namespace Accept::training
