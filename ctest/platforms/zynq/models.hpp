// Zynq boards as data. docs/board-reference.md describes each setting.
#pragma once

#include "boards/platform.hpp"

namespace Accept::zynq {

struct Model {
  std::string name;
  std::vector<std::string> parts;  // Empty for any.
  std::uint32_t uart = 1;
  std::uint32_t ddr_mib = 0;
  std::uint32_t ps_clock_hz = 0;
  std::uint32_t cpu_hz = 0;
  std::vector<std::string> openocd;  // Commands that set up the board's own JTAG adapter.
};

const std::vector<Model>& known_models();

// The board's properties hold what it changes of its model, and also "ps7_init" (the script itself),
// "hw_server" and "jtag_khz".
void read_properties(BoardKeys& keys, BoardConfig& board);
Model model_of(const BoardConfig& board);

}  // namespace Accept::zynq
