#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace Accept::msp430 {

// `stack` holds the program counter, and then the stack from its pointer up.
std::vector<std::string> unwind(const fs::path& program, std::string_view stack);

}  // namespace Accept::msp430
