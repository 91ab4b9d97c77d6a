// The two ways from a Zynq program to the NPU.
#pragma once

#include "fpga/bus.hpp"
#include "fpga/mailbox.hpp"

namespace Accept::hardware {

// The runtime maps DDR one to one, shareable and write-back, so the ACP sees what the CPU's caches hold.
class ZynqBus : public Bus {
 public:
  std::optional<uint32_t> address_of(const void* memory, size_t bytes) override {
    constexpr uint32_t kDdrEnd = 0x40000000;
    const auto address = reinterpret_cast<uintptr_t>(memory);
    if (address >= kDdrEnd || bytes > kDdrEnd - address) return std::nullopt;
    return address;
  }
};

// On silicon: registers on the GP0 port, and the signature on the EMIO pins.
class BoardBus final : public ZynqBus {
 public:
  uint64_t signature() override;
  uint32_t read(Register source) override;
  void write(Register target, uint32_t value) override;
  uint32_t wait_until_clear(uint32_t bits, uint64_t cycles) override;
};

// On the emulator: the Verilated RTL, through the mailbox. Its cycles take the place of the time spent
// polling.
class EmulatedBus final : public ZynqBus {
 public:
  uint64_t signature() override;
  uint32_t read(Register source) override;
  void write(Register target, uint32_t value) override;
  uint32_t wait_until_clear(uint32_t bits, uint64_t cycles) override;

 private:
  uint64_t transact(Mailbox::Command command, uint32_t argument, uint64_t cycle_limit);

  uint64_t cycles_ = 0;
};

}  // namespace Accept::hardware
