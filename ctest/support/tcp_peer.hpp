#pragma once

#include <sys/types.h>

#include <optional>

namespace Accept {

// The user who holds the other end of a TCP connection from this machine. Nothing if that end has been
// closed: the kernel then lists it as root's, with no inode, though what it sent can still be read.
std::optional<uid_t> user_behind(int connection);

}  // namespace Accept
