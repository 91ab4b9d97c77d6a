// When the engine does what. The hardware never stalls within a tile, so every hazard is settled here.
#pragma once

#include <accept/npu_backend.h>

#include "hardware/spec.hpp"

namespace Accept::hardware {

// Steps from finishing a neuron until its value can be fetched: stage 18 less stage 3 of npu_sequencer.sv.
inline constexpr size_t kNeuronLatency = 15;

// Up to kColumns neurons of one layer, side by side. Input i is fetched at step `start + i` and reaches
// column c at `start + i + c`. A neuron finishes in the step in which its last input reaches it.
struct Pass {
  size_t layer;
  size_t first_neuron;
  size_t neurons;
  size_t start;
};

// Shows `visit` each pass, and returns the number of steps in the program.
template <typename Visit>
constexpr size_t schedule(const accept_mlp& mlp, Visit visit) {
  size_t start = 0;
  size_t next_finish = 0;  // one neuron can finish in each step
  for (size_t layer = 0; layer < mlp.layer_count; ++layer) {
    const size_t inputs = mlp.layers[layer].inputs;
    const size_t outputs = mlp.layers[layer].outputs;
    // The previous layer's last neuron is the one that is needed soonest after it finishes.
    if (layer > 0 && start + inputs < next_finish + kNeuronLatency) {
      start = next_finish + kNeuronLatency - inputs;
    }
    for (size_t first = 0; first < outputs; first += kColumns) {
      const size_t neurons = outputs - first < kColumns ? outputs - first : kColumns;
      if (start + inputs - 1 < next_finish) start = next_finish - (inputs - 1);
      visit(Pass{layer, first, neurons, start});
      next_finish = start + inputs - 1 + neurons;
      start += inputs;
    }
  }
  return next_finish < 2 ? 2 : next_finish;  // the sequencer looks one step ahead for the end
}

constexpr size_t program_steps(const accept_mlp& mlp) {
  return schedule(mlp, [](const Pass&) {});
}

constexpr size_t widest_layer(const accept_mlp& mlp) {
  size_t widest = mlp.inputs;
  for (size_t layer = 0; layer < mlp.layer_count; ++layer) {
    if (mlp.layers[layer].outputs > widest) widest = mlp.layers[layer].outputs;
  }
  return widest;
}

}  // namespace Accept::hardware
