#pragma once

#include "support/files.hpp"

namespace Accept {

// The error that an ACCEPT eval.py gives to the outputs in two result folders. Fails if the script does.
double run_eval(const fs::path& script, const fs::path& precise_folder, const fs::path& folder);

}  // namespace Accept
