// Whether a run is good enough.
#pragma once

#include "results/result_folder.hpp"
#include "runs/description.hpp"

namespace Accept {

// For a program that has exited: by its status and EXPECT.
void judge_run(const Description& description, const fs::path& folder, Result& result);

// The error of the output in `folder` against that in `precise_folder`, by the metric or eval.py.
// Fails if they cannot be compared.
double error_between(const Description& variant, const fs::path& precise_folder, const fs::path& folder);

// Adds speed-up and error to a variant's result, and fails the result above MAX_ERROR.
void score(const Description& variant, const fs::path& precise_folder, const fs::path& folder,
           Result& result);

}  // namespace Accept
