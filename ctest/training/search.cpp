#include <map>

#include "npu/cpu/format.hpp"
#include "support/error.hpp"
#include "training/trainer.hpp"

namespace Accept::training {
namespace {

struct Shape {
  Topology topology;
  accept_activation hidden;
};

int cost_of(const Shape& shape) {
  int cost = 0;
  for (std::size_t l = 1; l < shape.topology.size(); ++l) {
    const simd::LayerShape layer{static_cast<int>(shape.topology[l - 1]), static_cast<int>(shape.topology[l]),
                                 l + 1 < shape.topology.size() ? shape.hidden : ACCEPT_LINEAR};
    cost += layer.outputs * simd::neuron_cost(layer);
  }
  return cost;
}

std::multimap<int, Shape> shapes_by_cost(const Samples& samples, const Settings& settings) {
  const Topology hidden_layers[] = {{2},    {3},    {4},     {6},      {8},      {12},
                                    {16},   {24},   {32},    {64},     {4, 4},   {6, 4},
                                    {8, 4}, {8, 8}, {12, 8}, {16, 16}, {32, 16}, {64, 32}};
  std::multimap<int, Shape> shapes;
  const auto add = [&](Topology topology, accept_activation hidden) {
    topology.insert(topology.begin(), samples.inputs);
    topology.push_back(samples.outputs);
    const Shape shape{topology, hidden};
    shapes.emplace(cost_of(shape), shape);
  };
  add({}, ACCEPT_LINEAR);
  for (const Topology& hidden : hidden_layers) {
    add(hidden, settings.activation.value_or(ACCEPT_RELU));
    if (!settings.activation) add(hidden, ACCEPT_SIGMOID);
  }
  return shapes;
}

}  // namespace

Trained search(const Samples& samples, double max_error, const Settings& settings) {
  Trained best{};
  for (const auto& [cost, shape] : shapes_by_cost(samples, settings)) {
    Trained trained =
        train(samples, shape.topology, {settings.metric, shape.hidden, settings.seed, settings.effort});
    settings.progress(fmt::format("cost {}: {}", cost, trained.summary));
    if (best.network.layers.empty() || trained.error < best.error) best = std::move(trained);
    if (best.error <= max_error) break;
  }
  return best;
}

}  // namespace Accept::training
