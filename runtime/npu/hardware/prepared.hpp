#pragma once

#include "hardware/fixed_network.hpp"
#include "hardware/program.hpp"

namespace Accept::hardware {

struct Prepared {
  explicit Prepared(const accept_mlp& mlp) : network(to_fixed_point(mlp)), program(assemble(network)) {}

  FixedNetwork network;
  Program program;
};

// Prepares a network at its first use, and keeps it for the rest of the run. Any thread may call it.
const Prepared& prepared(const accept_mlp& mlp);

}  // namespace Accept::hardware
