// Starting a vendor's tool, which a board's `settings` script may have to put on PATH first.
#pragma once

#include "boards/config.hpp"
#include "support/process.hpp"

namespace Accept {

// `then` is a line for bash, such as "exec", which the arguments follow.
Command after_settings(const BoardConfig& board, std::string_view then,
                       const std::vector<std::string>& arguments);

// The tool's path, or nothing. Fails with a SetupError if the script does not exist.
std::string find_tool(const BoardConfig& board, std::string_view tool);

}  // namespace Accept
