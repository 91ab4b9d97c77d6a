#include "fpga/zynq/buses.hpp"

#include <accept/runtime.h>

namespace Accept::hardware {

Bus& platform_bus() {
  static constinit BoardBus on_silicon;
  static constinit EmulatedBus on_emulator;
  return accept_is_emulated() ? static_cast<Bus&>(on_emulator) : on_silicon;
}

}  // namespace Accept::hardware
