// Turns what a crashed program sent of its stack into lines of "function at file:line", innermost first.
#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace Accept {

// `snapshot` is a snapshot::Stack, cut after its last word.
std::vector<std::string> zynq_backtrace(const fs::path& elf, std::string_view snapshot);

// `addresses` holds 64-bit addresses in the program's file.
std::vector<std::string> host_backtrace(const fs::path& program, std::string_view addresses);

// A C++ name as the source spells it. Any other text stays as it is.
std::string demangled(const std::string& name);

}  // namespace Accept
