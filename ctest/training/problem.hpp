// What is to be learnt: the samples, their scaling, and the price of a wrong output.
#pragma once

#include <span>

#include "metrics/names.hpp"
#include "training/random.hpp"
#include "training/samples.hpp"

namespace Accept::training {

Metric parse_metric(std::string_view name);
std::string format_error(Metric metric, double error);

using Rows = std::span<const std::size_t>;

// A model works on standardised values: value = offset + spread * standardised.
struct Scale {
  double offset = 0;
  double spread = 1;
};

// A smooth stand-in for the metric, at one output. `slope` and `curvature` are per standardised unit.
struct Loss {
  double value;
  double slope;
  double curvature;
};

class Problem {
 public:
  // Outputs can be standardised only if the model's last layer is linear, since the scale is folded into it.
  Problem(const Samples& samples, Metric metric, bool standardise_outputs, Random& random);

  const Samples& samples() const { return samples_; }
  Metric metric() const { return metric_; }
  // The inputs' scales, then the outputs'.
  const std::vector<Scale>& scales() const { return scales_; }

  // In random order. With too few samples to spare any, the last two are all of them.
  Rows all_rows() const { return order_; }
  Rows training_rows() const { return all_rows().first(order_.size() - held_out_); }
  Rows validation_rows() const { return held_out_ != 0 ? all_rows().last(held_out_) : all_rows(); }
  bool holds_out() const { return held_out_ != 0; }

  Loss loss(Metric metric, std::size_t output, double standardised, const float* targets) const;

  // The metric over some rows is finish_error(the mean of their row_error).
  double row_error(const double* standardised, const float* targets) const;
  double finish_error(double mean) const;

 private:
  const Samples& samples_;
  Metric metric_;
  std::vector<Scale> scales_;
  std::vector<Scale> targets_;  // Each output's mean and deviation; for classes, the middle and half the gap.
  double typical_spread_ = 0;
  std::vector<std::size_t> order_;
  std::size_t held_out_;
};

}  // namespace Accept::training
