// The machine that this process runs on.
#pragma once

#include <string>
#include <vector>

namespace Accept::experiments {

std::string host_name();
const std::string& cpu_name();

// One logical CPU of each physical core that we may use. Where cores differ, only the fastest kind.
std::vector<int> physical_cores();

// Children of this thread inherit it.
void pin_this_thread(const std::vector<int>& cpus);

}  // namespace Accept::experiments
