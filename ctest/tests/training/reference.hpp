#pragma once

#include <functional>

#include "support/catch.hpp"
#include "training/network.hpp"
#include "training/random.hpp"
#include "training/samples.hpp"

namespace Accept::training {

// With `within_ranges`, also checks that every sum lies in its stated range.
inline std::vector<double> evaluate(const Network& network, const float* in, bool within_ranges = false) {
  std::vector<double> values(in, in + network.input_ranges.size());
  for (const Layer& layer : network.layers) {
    std::vector<double> sums(layer.biases.begin(), layer.biases.end());
    for (std::size_t o = 0; o < layer.outputs; ++o) {
      for (std::size_t i = 0; i < layer.inputs; ++i)
        sums[o] += layer.weights[o * layer.inputs + i] * values[i];
      const auto [min, max] = layer.sum_ranges[o];
      const double slack = 1e-3 * (1 + max - min);
      if (within_ranges && (sums[o] < min - slack || sums[o] > max + slack))
        FAIL("a sum is out of its range");
      sums[o] = activate(layer.activation, sums[o]);
    }
    values = sums;
  }
  return values;
}

// `fill` gets a row whose inputs are uniform in [-1, 1).
inline Samples draw(std::size_t rows, std::size_t inputs, std::size_t outputs,
                    const std::function<void(float*)>& fill) {
  Random random(rows);
  Samples samples{inputs, outputs, std::vector<float>(rows * (inputs + outputs))};
  for (std::size_t first = 0; first < samples.values.size(); first += inputs + outputs) {
    for (std::size_t i = 0; i < inputs; ++i) samples.values[first + i] = random.symmetric();
    fill(&samples.values[first]);
  }
  return samples;
}

}  // namespace Accept::training
