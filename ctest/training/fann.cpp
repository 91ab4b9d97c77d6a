// Reads the files that FANN 2's fann_save writes.
#include <cfloat>
#include <cmath>
#include <map>

#include "support/error.hpp"
#include "training/network_file.hpp"
#include "training/words.hpp"

namespace Accept::training {
namespace {

constexpr std::string_view kFannActivations[] = {"LINEAR",
                                                 "THRESHOLD",
                                                 "THRESHOLD_SYMMETRIC",
                                                 "SIGMOID",
                                                 "SIGMOID_STEPWISE",
                                                 "SIGMOID_SYMMETRIC",
                                                 "SIGMOID_SYMMETRIC_STEPWISE",
                                                 "GAUSSIAN",
                                                 "GAUSSIAN_SYMMETRIC",
                                                 "GAUSSIAN_STEPWISE",
                                                 "ELLIOT",
                                                 "ELLIOT_SYMMETRIC",
                                                 "LINEAR_PIECE",
                                                 "LINEAR_PIECE_SYMMETRIC",
                                                 "SIN_SYMMETRIC",
                                                 "COS_SYMMETRIC",
                                                 "SIN",
                                                 "COS"};

constexpr std::size_t kMostFannSettings = 64;

// FANN multiplies a sum by the steepness, and then keeps it within this number divided by the steepness.
constexpr double kFannClamp = 150;

struct FannNeuron {
  std::size_t connections;
  std::size_t activation;
  float steepness;
};

// The numbers of each `key=...` before the list of neurons.
using FannSettings = std::map<std::string_view, std::vector<float>>;

accept_activation activation_of_fann(std::size_t code) {
  if (code >= std::size(kFannActivations)) fail("FANN's activation number {} is not supported", code);
  const std::string_view name = kFannActivations[code];
  if (name == "LINEAR") return ACCEPT_LINEAR;
  if (name == "SIGMOID") return ACCEPT_SIGMOID;
  if (name == "SIGMOID_SYMMETRIC") return ACCEPT_TANH;
  fail("the activation FANN_{} is not supported. Use FANN_SIGMOID, FANN_SIGMOID_SYMMETRIC or FANN_LINEAR.",
       name);
}

FannSettings parse_fann_settings(Words& words) {
  FannSettings settings;
  for (std::string_view key; (key = words.next("the list of neurons")) != "neurons";) {
    const bool wanted = key == "layer_sizes" || key == "network_type" || key.starts_with("scale_");
    while (wanted && words.peek().find_first_of("-0123456789") == 0) {
      settings[key].push_back(words.number());
      if (settings[key].size() > kMaxWidth) fail("{} has more numbers than the limit of {}", key, kMaxWidth);
      if (settings.size() > kMostFannSettings) words.refuse("one of FANN's settings", key);
    }
  }
  return settings;
}

Topology topology_of_fann(FannSettings& settings) {
  if (settings["network_type"] != std::vector<float>{0}) {
    fail("only FANN_NETTYPE_LAYER is supported, and not FANN_NETTYPE_SHORTCUT, which cascade training makes");
  }
  Topology topology;
  for (const float size : settings["layer_sizes"]) {  // Each counts a bias neuron.
    if (size < 1 || size > 1e9F || size != std::floor(size)) fail("{} in layer_sizes is not a size", size);
    topology.push_back(static_cast<std::size_t>(size) - 1);
  }
  check_topology(topology);
  return topology;
}

// `neurons` starts with the layer's own, and the layer before starts at number `first_input`.
Layer parse_fann_layer(Words& words, const FannNeuron* neurons, std::size_t first_input, std::size_t inputs,
                       std::size_t outputs) {
  Layer layer{inputs, outputs, activation_of_fann(neurons[0].activation),
              std::vector<float>(inputs * outputs), std::vector<float>(outputs)};
  for (std::size_t o = 0; o < outputs; ++o) {
    if (activation_of_fann(neurons[o].activation) != layer.activation) {
      fail("a layer that mixes FANN_{} and FANN_{} is not supported", kFannActivations[neurons[0].activation],
           kFannActivations[neurons[o].activation]);
    }
    if (neurons[o].steepness < 0) fail("the negative steepness {} is not supported", neurons[o].steepness);
    const float gain = layer.activation == ACCEPT_SIGMOID ? 2 : 1, steepness = gain * neurons[o].steepness;
    layer.fann_sum_limits.push_back(steepness == 0 ? INFINITY : gain * kFannClamp / neurons[o].steepness);
    for (std::size_t c = 0; c < neurons[o].connections; ++c) {
      const std::string_view word = words.peek();
      const std::size_t i = words.count("a neuron's number") - first_input;
      if (i > inputs) words.refuse("a neuron of the layer before", word);
      (i == inputs ? layer.biases[o] : layer.weights[o * inputs + i]) += steepness * words.number();
    }
  }
  return layer;
}

// FANN's scaling of one value, as scaled = factor * value + offset.
struct FannScale {
  double factor;
  double offset;
};

FannScale scale_of_fann(FannSettings& settings, std::string_view side, std::size_t index) {
  const auto value = [&](std::string_view name) -> double {
    const std::string key = fmt::format("scale_{}_{}", name, side);
    const auto found = settings.find(key);
    if (found == settings.end() || index >= found->second.size()) fail("{} has too few numbers", key);
    return found->second[index];
  };
  const double factor = value("factor") / value("deviation");
  if (!std::isnormal(factor)) fail("the scaling of {}put {} divides by zero", side, index + 1);
  return {factor, value("factor") + value("new_min") - factor * value("mean")};
}

// Folds in what fann_scale_input and fann_descale_output do.
void fold_fann_scaling(FannSettings& settings, Network& network) {
  Layer& first = network.layers.front();
  for (std::size_t i = 0; i < first.inputs; ++i) {
    const auto [factor, offset] = scale_of_fann(settings, "in", i);
    for (std::size_t o = 0; o < first.outputs; ++o) {
      first.biases[o] += first.weights[o * first.inputs + i] * offset;
      first.weights[o * first.inputs + i] *= factor;
    }
    // FANN maps one deviation on each side of the mean to its new range. Most values lie within three.
    const float mean = settings["scale_mean_in"][i], reach = 3 * std::abs(settings["scale_deviation_in"][i]);
    network.input_ranges[i] = {mean - reach, mean + reach};
  }
  const std::size_t width = network.layers.back().outputs;
  Layer descale{width, width, ACCEPT_LINEAR, std::vector<float>(width * width), std::vector<float>(width)};
  for (std::size_t o = 0; o < width; ++o) {
    const auto [factor, offset] = scale_of_fann(settings, "out", o);
    descale.weights[o * width + o] = 1 / factor;
    descale.biases[o] = -offset / factor;
  }
  network.layers.push_back(descale);
  check_topology(network.topology());
}

void check_finite(const Network& network) {
  bool finite = true;
  for (const accept_range& range : network.input_ranges) finite &= std::isfinite(range.max - range.min);
  for (const Layer& layer : network.layers) {
    for (const float weight : layer.weights) finite &= std::isfinite(weight);
    for (const float bias : layer.biases) finite &= std::isfinite(bias);
  }
  if (!finite) fail("with its steepness and scaling, a weight is too large for a float");
}

// fann_save puts a space after each comma that separates numbers. A file typed without any has no others.
bool separates_with_spaces(std::string_view text) {
  for (std::size_t comma = 1; (comma = text.find(", ", comma)) != text.npos; ++comma) {
    if (text[comma - 1] >= '0' && text[comma - 1] <= '9') return true;
  }
  return false;
}

}  // namespace

Network parse_fann_network(std::string_view text) {
  Words words(text, "=(),");
  if (const std::string_view format = words.next("FANN_FLO_2.1"); !format.starts_with("FANN_FLO_2.")) {
    words.refuse("FANN_FLO_2.1, which fann_save writes", format);
  }
  if (separates_with_spaces(text)) words.allow_decimal_commas();
  FannSettings settings = parse_fann_settings(words);
  const Topology topology = topology_of_fann(settings);

  for (const char* column : {"num_inputs", "activation_function", "activation_steepness"})
    words.expect(column);
  std::vector<FannNeuron> neurons;
  for (const std::size_t width : topology) {
    for (std::size_t n = 0; n <= width; ++n) {
      neurons.push_back(
          {words.count("a count of inputs"), words.count("an activation's number"), words.number()});
    }
  }

  for (const char* column : {"connections", "connected_to_neuron", "weight"}) words.expect(column);
  Network network{std::vector(topology[0], kFannInputRange), {}};
  for (std::size_t l = 1, first_input = 0; l < topology.size(); first_input += topology[l - 1] + 1, ++l) {
    const FannNeuron* own = &neurons[first_input + topology[l - 1] + 1];
    network.layers.push_back(parse_fann_layer(words, own, first_input, topology[l - 1], topology[l]));
  }
  if (!words.at_end()) words.refuse("the end of the file", words.peek());

  if (settings["scale_included"] == std::vector<float>{1}) fold_fann_scaling(settings, network);
  check_finite(network);
  bound_ranges(network);
  return network;
}

void refuse_fann_clamping(const Network& network, std::string_view advice) {
  for (std::size_t l = 0; l < network.layers.size(); ++l) {
    const Layer& layer = network.layers[l];
    for (std::size_t n = 0; n < layer.fann_sum_limits.size(); ++n) {
      const double limit = layer.fann_sum_limits[n];
      const double reach = std::max(-layer.sum_ranges[n].min, layer.sum_ranges[n].max);
      if (activate(layer.activation, reach) - activate(layer.activation, limit) <= FLT_EPSILON) continue;
      fail(
          "FANN clamps the sum of neuron {} of layer {} at {:.4g}, and Accept does not. The sum can go "
          "beyond that, where their results would differ. {}",
          n + 1, l + 1, limit, advice);
    }
  }
}

}  // namespace Accept::training
