// A network as it is stored and compiled: plain layers with all scaling folded in.
#pragma once

#include <accept/npu_backend.h>

#include <string>
#include <string_view>
#include <vector>

namespace Accept::training {

// The kernel keeps a block of every layer on the stack, and is compiled layer by layer.
constexpr std::size_t kMaxWidth = 1024;
constexpr std::size_t kMaxLayers = 8;

// The width of a row of inputs, then that of each layer.
using Topology = std::vector<std::size_t>;

// The fields but the last mean what they do in accept_layer.
struct Layer {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  accept_activation activation = ACCEPT_LINEAR;
  std::vector<float> weights{};
  std::vector<float> biases{};
  std::vector<accept_range> sum_ranges{};
  std::vector<double>
      fann_sum_limits{};  // Where FANN clamps each sum, if the layer is from one of its files.
};

struct Network {
  std::vector<accept_range> input_ranges;
  std::vector<Layer> layers;

  Topology topology() const;
};

// Takes "2-8-2", "2,8,2" or "2 8 2".
Topology parse_topology(std::string_view text);
std::string format_topology(const Topology& topology);
void check_topology(const Topology& topology);

accept_activation parse_activation(std::string_view name);
std::string_view name_of(accept_activation activation);

double activate(accept_activation activation, double sum);

// Sets every layer's ranges to bounds that hold for all inputs within the input ranges.
void bound_ranges(Network& network);

}  // namespace Accept::training
