// Turns a network into the C++ that accept_add_network compiles.
#pragma once

#include <map>

#include "training/network.hpp"

namespace Accept::training {

// File names and their texts. `name` is a C identifier. A network with no layers is one not yet trained.
std::map<std::string, std::string> generate_sources(const std::string& name, std::size_t inputs,
                                                    std::size_t outputs, const Network& network);

// The weights as runtime/npu/cpu/format.hpp lays them out.
std::vector<float> pack_weights(const Network& network);

}  // namespace Accept::training
