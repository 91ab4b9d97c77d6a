#pragma once

#include <memory>

#include "acp_memory.hpp"
#include "fpga/bus.hpp"

class VerilatedContext;

namespace Accept::hardware {

// The Verilated RTL with `memory` at address 0 of its ACP port. Its clock runs only during calls.
// Registers and memories start with random contents. A broken bus rule throws std::runtime_error.
class SimulatedNpu : public Bus {
 public:
  explicit SimulatedNpu(std::span<std::byte> memory);
  virtual ~SimulatedNpu();

  uint64_t signature() override;
  uint32_t read(Register source) override;
  void write(Register target, uint32_t value) override;
  uint32_t wait_until_clear(uint32_t bits, uint64_t cycles) override;
  std::optional<uint32_t> address_of(const void* memory, size_t bytes) override;

  void disturb(const Disturbance& disturbance) { acp_.disturb(disturbance); }
  uint64_t cycles() const { return cycles_; }

 private:
  void edge();
  void tick();
  void tick_until(const uint8_t& signal);
  void dawdle();
  void take_answer(const uint8_t& valid, uint8_t& ready);

  std::span<std::byte> memory_;
  AcpMemory acp_;
  std::unique_ptr<VerilatedContext> context_;
  std::unique_ptr<Vaccept_npu> npu_;
  uint64_t cycles_ = 0;
};

}  // namespace Accept::hardware
