#include <accept/runtime.h>

#include "fpga/zynq/buses.hpp"
#include "hardware/spec.hpp"
#include "zynq/zynq.hpp"

namespace Accept::hardware {
namespace {

using zynq::kSlcr;
using zynq::reg;

constexpr uint32_t kEmioInputs = 0xE000A068;  // GPIO banks 2 and 3
constexpr uint32_t kGpioClock = 1 << 22;

void barrier() { asm volatile("dsb" ::: "memory"); }

}  // namespace

// A read from the FPGA that nothing answers stops the CPU for good, and not even an interrupt gets through.
// The GPIO block belongs to the processor, so it always answers.
uint64_t BoardBus::signature() {
  reg(kSlcr + 0x008) = 0xDF0D;  // unlock
  zynq::set_bits(kSlcr + 0x12C, kGpioClock);
  reg(kSlcr + 0x004) = 0x767B;
  barrier();
  uint64_t pins = 0;
  for (int sample = 0; sample < 8; ++sample) {  // the inputs take a few clocks to pass their synchronisers
    pins = uint64_t{reg(kEmioInputs + 4)} << 32 | reg(kEmioInputs);
  }
  return pins;
}

uint32_t BoardBus::read(Register source) { return reg(kBaseAddress + static_cast<uint32_t>(source)); }

void BoardBus::write(Register target, uint32_t value) {
  if (target == Register::kRows) barrier();
  reg(kBaseAddress + static_cast<uint32_t>(target)) = value;
}

uint32_t BoardBus::wait_until_clear(uint32_t bits, uint64_t cycles) {
  barrier();  // AXI does not order a read after a write, and the status must show the job just queued
  uint32_t status = read(Register::kStatus);
  if (status & bits) {
    const uint64_t deadline = accept_ticks() + cycles / kClockMhz * (accept_ticks_per_second() / 1'000'000);
    for (bool late = false; (status & bits) != 0 && !late;) {
      late = accept_ticks() > deadline;
      status = read(Register::kStatus);
    }
  }
  barrier();  // or the CPU might read outputs ahead of the status
  return status;
}

}  // namespace Accept::hardware
