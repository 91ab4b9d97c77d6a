// The process that keeps boards open for all the tests of one CTest run. Each test is a child of that
// CTest, and finds the holder by its parent's process id.
#pragma once

#include <memory>

#include "boards/job.hpp"
#include "support/files.hpp"

namespace Accept {

// Returns once the holder listens. It ends when our parent does, however that ends.
void start_holder(const fs::path& boards_file);

// Returns once its boards are closed.
void stop_holder(const fs::path& boards_file);

// The holder if there is one, and otherwise a pool of our own.
std::unique_ptr<Rig> open_rig(const fs::path& boards_file);

}  // namespace Accept
