// A network while it is trained: one flat vector of weights, working on standardised values.
#pragma once

#include "training/network.hpp"
#include "training/problem.hpp"

namespace Accept::training {

struct Model {
  Topology topology;
  std::vector<accept_activation> activations;  // One for each layer.
  std::vector<double> weights{};               // Layer by layer and neuron by neuron, the bias last.
};

std::size_t count_weights(const Topology& topology);

// The last layer is linear.
Model random_model(const Topology& topology, accept_activation hidden, Random& random);

// These keep the function that is computed. The network's ranges are measured on all of the samples.
Model model_of(const Network& network, const Problem& problem);
Network network_of(const Model& model, const Problem& problem);

// The problem's metric on the rows that are held out. Never NaN.
double validate(const Model& model, const Problem& problem);

}  // namespace Accept::training
