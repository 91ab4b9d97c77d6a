// The driver's whole view of the FPGA. npu_registers.sv is the other side.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace Accept::hardware {

enum class Register : uint32_t {
  kStatus = 0x00,  // writing it clears kBusError
  kSource = 0x04,
  kDestination = 0x08,
  kInputWords = 0x0C,
  kOutputWords = 0x10,
  kRows = 0x14,  // writing it queues the job; with 0 rows, the job loads its input as a program
  // These count from the FPGA's reset, and wrap.
  kCycles = 0x18,
  kSaturatedInputs = 0x1C,
  kSaturatedNeurons = 0x20
};

enum Status : uint32_t {
  kBusy = 1,     // a job is running or waiting
  kWaiting = 2,  // a job is waiting, so its registers must not be written
  kBusError = 4
};

class Bus {
 public:
  // What the FPGA drives on the EMIO pins. Safe whatever it holds; the other calls hang without an NPU.
  virtual uint64_t signature() = 0;

  virtual uint32_t read(Register source) = 0;

  // Comes after all earlier writes to memory.
  virtual void write(Register target, uint32_t value) = 0;

  // Reads the status until these bits are clear or `cycles` have passed, and returns it.
  virtual uint32_t wait_until_clear(uint32_t bits, uint64_t cycles) = 0;

  // The address at which the FPGA sees this memory, if it does.
  virtual std::optional<uint32_t> address_of(const void* memory, size_t bytes) = 0;

 protected:
  ~Bus() = default;
};

// Each platform with an FPGA has a folder here that defines this.
Bus& platform_bus();

}  // namespace Accept::hardware
