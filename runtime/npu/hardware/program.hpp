// The 64-bit words that a load job gives the hardware.
#pragma once

#include <span>

#include "hardware/fixed_network.hpp"

namespace Accept::hardware {

struct Program {
  Array<uint64_t> storage;
  size_t size;
  size_t steps;  // cycles for one tile

  std::span<const uint64_t> words() const { return {storage.get(), size}; }
};

Program assemble(const FixedNetwork& network);

// The tanh table, which serves every network.
std::span<const uint64_t> tanh_words();

}  // namespace Accept::hardware
