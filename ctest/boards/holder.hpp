// The process that keeps boards open for one run of CTest, of a build tool or of CMake. That process is its
// owner, and programs find the holder by the owner's id.
#pragma once

#include <memory>

#include "boards/job.hpp"
#include "support/files.hpp"

namespace Accept {

// Returns once the holder listens. It ends when its owner does, however that ends.
void start_holder(const fs::path& boards_file, int owner);

// For our parent's holder. Returns once its boards are closed.
void stop_holder(const fs::path& boards_file);

// Our parent's holder if there is one, and otherwise a pool of our own.
std::unique_ptr<Rig> open_rig(const fs::path& boards_file);

// The owner's holder, which the first run starts.
std::unique_ptr<Rig> open_held_rig(const fs::path& boards_file, int owner);

}  // namespace Accept
