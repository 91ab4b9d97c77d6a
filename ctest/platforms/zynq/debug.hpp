#pragma once

#include "runs/description.hpp"

namespace Accept::zynq {

// Loads the program on an emulator, stops it at main, and serves one GDB of our own user on 127.0.0.1.
// Console text goes to standard output. Returns when GDB leaves or the program ends.
void serve_gdb(const Description& description, int port);

}  // namespace Accept::zynq
