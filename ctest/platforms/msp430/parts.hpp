// mspdebug as the loader of a board, and as a simulated board.
#pragma once

#include "boards/parts.hpp"

namespace Accept::msp430 {

std::unique_ptr<Loader> open_loader(const BoardConfig& board);
std::unique_ptr<Simulator> open_simulator(const BoardConfig& board);

}  // namespace Accept::msp430
