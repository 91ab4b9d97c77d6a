// The host may have a file that the program was not given. Whether the program's file of that name may take
// its place depends on what the program did before it wrote.
#pragma once

#include "core/wire.hpp"

namespace Accept::zynq::files {

enum class Event { kMissed, kRemoved, kListed };

void remember(Event event, const char* path);

// For a file that open() creates with these flags.
wire::WriteMode mode_of_new_file(const char* path, int flags);

}  // namespace Accept::zynq::files
