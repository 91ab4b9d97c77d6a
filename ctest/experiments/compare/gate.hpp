// `accept compare`, from its two arguments to its exit status.
#pragma once

#include <string>

#include "experiments/compare/alternation.hpp"
#include "experiments/compare/compare.hpp"

namespace Accept::experiments {

struct GateSettings {
  std::string before, after;  // Each a build folder or a results.json.
  bool build = true;          // Only the new folder. A build could turn the old programs into new ones.
  Tolerances tolerances;
  AlternationSettings alternation;
};

// Prints the comparison, and returns the exit status.
int run_gate(GateSettings settings);

}  // namespace Accept::experiments
