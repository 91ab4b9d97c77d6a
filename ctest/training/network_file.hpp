// Network files: ours, which docs/training.md describes, and FANN's.
#pragma once

#include <cstdint>

#include "training/network.hpp"

namespace Accept::training {

// FANN does not store the range of its inputs, so this is assumed for the values that its first layer gets.
constexpr accept_range kFannInputRange{-1, 1};

// The largest topology takes about 300 MB in FANN's format.
constexpr std::uint64_t kLargestNetworkFile = 512 << 20;

// Tells the two formats apart by their first word.
Network parse_network(std::string_view text);
Network parse_fann_network(std::string_view text);
Network read_network(const std::string& path);

// FANN clamps each neuron's sum, and no back end does. This fails if that makes a difference anywhere within
// the network's ranges, with a message that ends in `advice`.
void refuse_fann_clamping(const Network& network, std::string_view advice);

// `comment` is one line.
std::string format_network(const Network& network, std::string_view comment);

}  // namespace Accept::training
