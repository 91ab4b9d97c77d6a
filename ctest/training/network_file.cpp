#include "training/network_file.hpp"

#include "support/error.hpp"
#include "support/files.hpp"
#include "training/words.hpp"

namespace Accept::training {
namespace {

constexpr std::size_t kNetworkFormat = 1;

std::vector<accept_range> parse_ranges(Words& words, std::size_t count) {
  std::vector<accept_range> ranges(count);
  words.expect("min");
  for (accept_range& range : ranges) range.min = words.number();
  words.expect("max");
  for (accept_range& range : ranges) {
    const std::string_view word = words.peek();
    range.max = words.number();
    if (range.max < range.min) words.refuse(fmt::format("a maximum of at least {}", range.min), word);
  }
  return ranges;
}

std::string format_ranges(const std::vector<accept_range>& ranges) {
  std::string min = "min", max = "max";
  for (const accept_range& range : ranges) {
    min += fmt::format(" {}", range.min);
    max += fmt::format(" {}", range.max);
  }
  return min + "\n" + max + "\n";
}

Layer parse_layer(Words& words, std::size_t inputs, std::size_t outputs) {
  words.expect("layer");
  Layer layer{inputs, outputs, parse_activation(words.next("an activation"))};
  for (std::size_t o = 0; o < outputs; ++o) {
    words.expect("neuron");
    layer.biases.push_back(words.number());
    for (std::size_t i = 0; i < inputs; ++i) layer.weights.push_back(words.number());
  }
  layer.sum_ranges = parse_ranges(words, outputs);
  return layer;
}

}  // namespace

Network parse_network(std::string_view text) {
  Words words(text);
  if (words.peek().starts_with("FANN_")) return parse_fann_network(text);
  words.expect("accept-network");
  if (const std::size_t format = words.count("a version"); format != kNetworkFormat) {
    fail("the network has format {}, and this Accept reads format {}", format, kNetworkFormat);
  }
  words.expect("topology");
  const Topology topology = parse_topology(words.next("a topology"));
  Network network{parse_ranges(words, topology[0]), {}};
  for (std::size_t l = 1; l < topology.size(); ++l) {
    network.layers.push_back(parse_layer(words, topology[l - 1], topology[l]));
  }
  if (!words.at_end()) words.refuse("the end of the file", words.peek());
  return network;
}

Network read_network(const std::string& path) {
  const std::string text = read_file(path, kLargestNetworkFile);
  try {
    return parse_network(text);
  } catch (const std::runtime_error& error) {
    fail("cannot read the network {}: {}", path, error.what());
  }
}

std::string format_network(const Network& network, std::string_view comment) {
  std::string text = fmt::format("accept-network {}\n# {}\ntopology {}\n{}", kNetworkFormat, comment,
                                 format_topology(network.topology()), format_ranges(network.input_ranges));
  for (const Layer& layer : network.layers) {
    text += fmt::format("\nlayer {}\n", name_of(layer.activation));
    for (std::size_t o = 0; o < layer.outputs; ++o) {
      text += fmt::format("neuron {} ", layer.biases[o]);
      for (std::size_t i = 0; i < layer.inputs; ++i)
        text += fmt::format(" {}", layer.weights[o * layer.inputs + i]);
      text += "\n";
    }
    text += format_ranges(layer.sum_ranges);
  }
  return text;
}

}  // namespace Accept::training
