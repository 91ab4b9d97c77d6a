#include "experiments/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace Accept::experiments {
namespace {

// Tukey and McLaughlin's estimate: `cut` values go from each end, and the spread is the winsorised sample's.
Centre trimmed_mean(std::vector<double> sample, int cut) {
  std::ranges::sort(sample);
  const int size = static_cast<int>(sample.size()), kept = size - 2 * cut;
  const double least = sample[cut], most = sample[size - 1 - cut];
  if (least == most) return {least, 0, kept - 1};
  const double middle = std::accumulate(sample.begin() + cut, sample.end() - cut, 0.0) / kept;
  const double winsorised = (middle * kept + cut * (least + most)) / size;
  double squares = 0;
  for (const double value : sample) squares += std::pow(std::clamp(value, least, most) - winsorised, 2);
  return {middle, squares / kept / (kept - 1), kept - 1};
}

// The share of Student's distribution within sqrt(degrees) * tan(angle) of 0, which is a finite series.
double student_share(double angle, int degrees) {
  const bool odd = degrees % 2;
  const double cosine = std::cos(angle);
  double term = odd ? cosine : 1, sum = 0;
  for (int power = odd; power <= degrees - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  return odd ? (angle + std::sin(angle) * sum) * 2 / std::numbers::pi : std::sin(angle) * sum;
}

}  // namespace

double student_bound(double confidence, int degrees) {
  degrees = std::min(degrees, 1000);  // More would narrow the interval by about a thousandth.
  double low = 0, high = std::numbers::pi / 2;
  for (int step = 0; step < 40; ++step) {
    const double middle = (low + high) / 2;
    (student_share(middle, degrees) < confidence ? low : high) = middle;
  }
  return std::sqrt(degrees) * std::tan(high);
}

Estimate Centre::estimate(double confidence) const {
  if (degrees < 1) return {value};
  const double margin = variance > 0 ? student_bound(confidence, degrees) * std::sqrt(variance) : 0;
  return {value, value - margin, value + margin};
}

Centre mean_of(std::vector<double> sample) { return trimmed_mean(std::move(sample), 0); }

Centre log_centre_of(std::vector<double> sample) {
  for (double& value : sample) value = std::log(value);
  const int cut = static_cast<int>(sample.size() / 5);
  return trimmed_mean(std::move(sample), cut);
}

Estimate exponential(const Estimate& logarithm) {
  if (!logarithm.low) return {std::exp(logarithm.value)};
  return {std::exp(logarithm.value), std::exp(*logarithm.low), std::exp(*logarithm.high)};
}

Centre operator-(const Centre& left, const Centre& right) {
  Centre difference{left.value - right.value, left.variance + right.variance,
                    std::min(left.degrees, right.degrees)};
  if (difference.degrees > 0 && difference.variance > 0) {
    const auto part = [&](const Centre& side) {
      return std::pow(side.variance / difference.variance, 2) / side.degrees;
    };
    difference.degrees = std::max(difference.degrees, static_cast<int>(1 / (part(left) + part(right))));
  }
  return difference;
}

}  // namespace Accept::experiments
