// The machine that this process runs on.
#pragma once

#include <string>
#include <vector>

namespace Accept::experiments {

std::string host_name();
const std::string& cpu_name();

// One logical CPU of each physical core that we may use. Where cores differ, only the fastest kind.
std::vector<int> physical_cores();

// Those cores in sets of this many, for one run each. Fails if there are too few for one.
std::vector<std::vector<int>> core_sets(int cores_per_run);

// Children of this thread inherit it.
void pin_this_thread(const std::vector<int>& cpus);

}  // namespace Accept::experiments
