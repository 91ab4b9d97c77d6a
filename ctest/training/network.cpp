#include "training/network.hpp"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::training {
namespace {

constexpr std::string_view kActivationNames[] = {"linear", "relu", "sigmoid", "tanh"};

}  // namespace

Topology Network::topology() const {
  Topology widths{input_ranges.size()};
  for (const Layer& layer : layers) widths.push_back(layer.outputs);
  return widths;
}

Topology parse_topology(std::string_view text) {
  Topology topology;
  for (const char *next = text.data(), *const end = next + text.size();; ++next) {
    const auto parsed = std::from_chars(next, end, topology.emplace_back());
    next = parsed.ptr;
    if (parsed.ec != std::errc{} || (next != end && *next != '-' && *next != ',' && *next != ' ')) {
      fail("\"{}\" is not a topology. Give the widths from input to output, such as 2-8-2.", text);
    }
    if (next == end) break;
  }
  check_topology(topology);
  return topology;
}

std::string format_topology(const Topology& topology) {
  std::string text;
  for (const std::size_t width : topology) text += fmt::format("{}{}", text.empty() ? "" : "-", width);
  return text;
}

void check_topology(const Topology& topology) {
  if (topology.size() < 2 || topology.size() > kMaxLayers + 1) {
    fail("a topology has 2 to {} widths, not {}", kMaxLayers + 1, topology.size());
  }
  for (const std::size_t width : topology) {
    if (width < 1 || width > kMaxWidth) fail("a layer is 1 to {} wide, not {}", kMaxWidth, width);
  }
}

accept_activation parse_activation(std::string_view name) {
  const auto* found =
      std::find(std::begin(kActivationNames), std::end(kActivationNames), canonical_name(name));
  if (found == std::end(kActivationNames)) {
    fail("there is no activation \"{}\". Use linear, relu, sigmoid or tanh.", name);
  }
  return static_cast<accept_activation>(found - kActivationNames);
}

std::string_view name_of(accept_activation activation) { return kActivationNames[activation]; }

double activate(accept_activation activation, double sum) {
  if (activation == ACCEPT_RELU) return std::max(sum, 0.0);
  if (activation == ACCEPT_SIGMOID) return 1 / (1 + std::exp(-sum));
  if (activation == ACCEPT_TANH) return 2 / (1 + std::exp(-2 * sum)) - 1;
  return sum;
}

void bound_ranges(Network& network) {
  const auto to_float = [](double value) {
    return static_cast<float>(std::clamp<double>(value, -FLT_MAX, FLT_MAX));
  };
  std::vector<accept_range> inputs = network.input_ranges;
  for (Layer& layer : network.layers) {
    std::vector<accept_range> outputs;
    layer.sum_ranges.clear();
    for (std::size_t o = 0; o < layer.outputs; ++o) {
      double min = layer.biases[o], max = min;
      for (std::size_t i = 0; i < layer.inputs; ++i) {
        const double weight = layer.weights[o * layer.inputs + i];
        min += std::min(weight * inputs[i].min, weight * inputs[i].max);
        max += std::max(weight * inputs[i].min, weight * inputs[i].max);
      }
      layer.sum_ranges.push_back({to_float(min), to_float(max)});
      outputs.push_back(
          {to_float(activate(layer.activation, min)), to_float(activate(layer.activation, max))});
    }
    inputs = std::move(outputs);
  }
}

}  // namespace Accept::training
