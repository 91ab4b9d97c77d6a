// The environment of an experiment's programs and scripts. All that they get is part of what a run is stored
// under.
#pragma once

#include <memory>

#include "experiments/store/store.hpp"
#include "runs/description.hpp"

namespace Accept::experiments {

struct Environment {
  std::vector<std::string> variables;  // "NAME=value", in order.
  std::string hash;
};

// Ours with the test's own settings, less the variables that only tell one login or terminal from the next.
std::shared_ptr<const Environment> environment_for(const Description& description);

// The names whose values differ from those of the store's last experiment. The store gets no value, only 16
// bits of a hash of each.
std::vector<std::string> record_environment(const Store& store);

}  // namespace Accept::experiments
