// Network files: ours, which docs/training.md describes, and FANN's.
#pragma once

#include "training/network.hpp"

namespace Accept::training {

// FANN does not store the range of its inputs, so this is assumed for the values that its first layer gets.
constexpr accept_range kFannInputRange{-1, 1};

// Tells the two formats apart by their first word.
Network parse_network(std::string_view text);
Network parse_fann_network(std::string_view text);
Network read_network(const std::string& path);

// `comment` is one line.
std::string format_network(const Network& network, std::string_view comment);

}  // namespace Accept::training
