// `accept exp`: build, plan, run what is missing, and save what was found.
#pragma once

#include "experiments/plan/settings.hpp"

namespace Accept::experiments {

// Returns the exit status: 1 if a program does not build, a benchmark did not pass or a rig failed, and 128 +
// a signal that stopped it.
int run_experiment(Settings settings);

}  // namespace Accept::experiments
