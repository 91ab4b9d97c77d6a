#pragma once

#include <vector>

#include "support/files.hpp"

namespace Accept::zynq {

// `snapshot` is a snapshot::Stack, cut after its last word.
std::vector<std::string> unwind(const fs::path& elf, std::string_view snapshot);

}  // namespace Accept::zynq
