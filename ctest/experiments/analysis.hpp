// From runs to speed-ups, errors and verdicts.
#pragma once

#include "boards/job.hpp"
#include "experiments/plan.hpp"

namespace Accept::experiments {

// One series for each trial that is not dropped. Outputs that have no stored score are scored first.
std::vector<Series> analyse(const Platform& platform, Study& study, Phase phase, double max_error,
                            const Listener& listener);

// Sorts variants that have no verdict yet, and have a speed-up, into optimal, dominated and bad.
void sort_variants(std::vector<Series>& series, double max_error);

}  // namespace Accept::experiments
