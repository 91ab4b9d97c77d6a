// The files that an experiment leaves in a build folder.
#pragma once

#include "experiments/findings/findings.hpp"

namespace Accept::experiments {

// Writes results.json, results.csv and summary.csv in the build folder.
void save_findings(const Findings& findings);

// Before an experiment, so that old results cannot pass for its own if it does not finish. The store keeps
// the file.
void withdraw_findings(const fs::path& build_folder);

}  // namespace Accept::experiments
