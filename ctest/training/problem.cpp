#include "training/problem.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::training {
namespace {

constexpr std::size_t kFewestRowsToHoldOut = 200;
constexpr std::size_t kMostRowsHeldOut = 20000;

std::vector<Scale> mean_and_deviation(const Samples& samples) {
  const std::size_t width = samples.inputs + samples.outputs;
  std::vector<Scale> scales(width, {0, 0});
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    for (std::size_t i = 0; i < width; ++i) {  // Welford's update
      const double value = samples.row(row)[i], step = value - scales[i].offset;
      scales[i].offset += step / static_cast<double>(row + 1);
      scales[i].spread += step * (value - scales[i].offset);
    }
  }
  for (Scale& scale : scales) {
    scale.spread = std::sqrt(scale.spread / static_cast<double>(samples.rows()));
    if (scale.spread < 1e-30) scale.spread = std::max(1.0, std::abs(scale.offset));
  }
  return scales;
}

double length_of(std::span<const float> row) {
  double squares = 0;
  for (const double value : row) squares += value * value;
  return std::sqrt(squares);
}

Scale class_scale(const Samples& samples) {
  float low = samples.row(0)[samples.inputs], high = low;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    for (const float target : std::span(samples.row(row) + samples.inputs, samples.outputs)) {
      if (target != low && target != high && low != high) {
        fail("the metric miss-rate needs outputs of two values, such as 0 and 1, but found {}, {} and {}",
             low, high, target);
      }
      low = std::min(low, target);
      high = std::max(high, target);
    }
  }
  if (low == high) fail("the metric miss-rate needs outputs of two values, but all are {}", low);
  return {(double{low} + high) / 2, (double{high} - low) / 2};
}

}  // namespace

Metric parse_metric(std::string_view name) {
  const Metric metric = metric_named(name);
  if (metric == Metric::kImageDifference)
    fail("training has no metric \"{}\", since a sample is no image. Use rmse.", name);
  return metric;
}

std::string format_error(Metric metric, double error) {
  if (metric == Metric::kRmse) return fmt::format("RMSE {:.3g}", error);
  return fmt::format("{} {:.3g}%", replace_all(name_of(metric), "-", " "), 100 * error);
}

Problem::Problem(const Samples& samples, Metric metric, bool standardise_outputs, Random& random)
    : samples_(samples),
      metric_(metric),
      scales_(mean_and_deviation(samples)),
      targets_(scales_.begin() + samples.inputs, scales_.end()),
      held_out_(samples.rows() < kFewestRowsToHoldOut ? 0 : std::min(samples.rows() / 8, kMostRowsHeldOut)) {
  if (metric == Metric::kMissRate) targets_.assign(samples.outputs, class_scale(samples));
  for (std::size_t o = 0; o < samples.outputs; ++o) {
    scales_[samples.inputs + o] = standardise_outputs ? targets_[o] : Scale{};
    typical_spread_ = std::hypot(typical_spread_, targets_[o].spread / std::sqrt(samples.outputs));
  }
  for (std::size_t row = 0; row < samples.rows(); ++row) order_.push_back(row);
  random.shuffle(order_);
}

Loss Problem::loss(Metric metric, std::size_t output, double standardised, const float* targets) const {
  const double target = targets[output];
  const Scale scale = scales_[samples_.inputs + output];
  const double value = scale.offset + scale.spread * standardised;
  if (metric == Metric::kRmse) {
    const double miss = (value - target) / typical_spread_, gain = scale.spread / typical_spread_;
    return {miss * miss / 2, miss * gain, gain * gain};
  }
  const auto [middle, spread] = targets_[output];
  if (metric != Metric::kMissRate) {
    // Like |miss|, but rounded at 0 and flattening where the metric is capped.
    constexpr double kRounding = 1e-3;
    const double length =
        metric == Metric::kRowRelativeError ? length_of({targets, samples_.outputs}) : std::abs(target);
    const double size = std::max(length, 1e-3 * spread), gain = scale.spread / size;
    const double miss = (value - target) / size, distance = std::sqrt(miss * miss + kRounding * kRounding);
    const double weight = 1 / (distance * (1 + distance));
    return {std::log1p(distance) - std::log1p(kRounding), weight * miss * gain, weight * gain * gain};
  }
  // Logistic loss of the margin by which the output is on the right side.
  const double side = (target > middle ? 1 : -1) / spread, margin = side * (value - middle),
               gain = side * scale.spread;
  const double odds = std::exp(-std::abs(margin)), doubt = (margin > 0 ? odds : 1) / (1 + odds);
  return {std::max(-margin, 0.0) + std::log1p(odds), -doubt * gain, doubt * (1 - doubt) * gain * gain};
}

double Problem::row_error(const double* standardised, const float* targets) const {
  const std::size_t outputs = samples_.outputs;
  const auto value = [&](std::size_t o) {
    return scales_[samples_.inputs + o].offset + scales_[samples_.inputs + o].spread * standardised[o];
  };
  if (metric_ == Metric::kMissRate) {
    const double middle = targets_[0].offset;
    if (outputs == 1) return (value(0) > middle) == (targets[0] > middle) ? 0 : 1;
    return targets[std::max_element(standardised, standardised + outputs) - standardised] > middle ? 0 : 1;
  }
  double total = 0;
  for (std::size_t o = 0; o < outputs; ++o) {
    const double miss = value(o) - targets[o];
    if (miss != 0)
      total +=
          metric_ == Metric::kMeanRelativeError ? std::min(1.0, std::abs(miss / targets[o])) : miss * miss;
  }
  if (metric_ != Metric::kRowRelativeError) return total / static_cast<double>(outputs);
  return total == 0 ? 0 : std::min(1.0, std::sqrt(total) / length_of({targets, outputs}));
}

double Problem::finish_error(double mean) const { return metric_ == Metric::kRmse ? std::sqrt(mean) : mean; }

}  // namespace Accept::training
