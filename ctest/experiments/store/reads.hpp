// The files that a host program or eval.py looked at, though nothing declared them. A stored run or score
// names its list, and stands only while each file in it is as it was.
#pragma once

#include "experiments/store/store.hpp"
#include "support/file_watch.hpp"

namespace Accept::experiments {

// Stores the list, and returns its name. Empty if the watch may have missed a file.
std::string record_reads(const Store& store, FileWatch& watch);

// Those of a list that were opened.
std::vector<std::string> files_read(const Store& store, const std::string& name);

// False for an empty name. Each list is checked once in a process.
bool reads_are_unchanged(const Store& store, const std::string& name);

}  // namespace Accept::experiments
