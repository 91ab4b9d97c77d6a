#pragma once

#include <string>

namespace Accept {

// Fails with a SetupError if a terminal program or the like has the port open, and so takes bytes from it.
// It sees the processes of this user, and those of any user that keep a lock file for the port.
void refuse_other_port_users(const std::string& port);

}  // namespace Accept
