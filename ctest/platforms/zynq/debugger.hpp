// xmd, xsdb or OpenOCD as a board's loader.
#pragma once

#include "boards/parts.hpp"

namespace Accept::zynq {

// The tool's path. Otherwise it says what to change.
std::string find_debugger(const BoardConfig& board);
std::unique_ptr<Loader> open_debugger(const BoardConfig& board);

}  // namespace Accept::zynq
