// Taking turns with other processes in one build folder.
#pragma once

#include "boards/job.hpp"
#include "support/descriptor.hpp"

namespace Accept {

// Locks the open file or folder for as long as it stays open. `holder` is whom the user is told it waits for.
Fd await_lock(Fd file, std::string_view holder, const Listener& listener);

}  // namespace Accept
