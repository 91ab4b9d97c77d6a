#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <span>

class Vaccept_npu;

namespace Accept::hardware {

// How the simulated bus departs from one that never stalls.
struct Disturbance {
  uint32_t seed = 1;
  unsigned stall_percent = 0;           // for each channel in each cycle; 100 hangs the bus
  bool address_waits_for_data = false;  // AXI lets a slave hold AWREADY until it has seen WVALID
};

// Memory behind the ACP port. It throws std::runtime_error when the master breaks a rule of AXI3 or the ACP.
class AcpMemory {
 public:
  explicit AcpMemory(std::span<std::byte> memory) : memory_(memory) {}

  void disturb(const Disturbance& disturbance);

  // Sets the slave's signals for the coming clock edge, and does what that edge transfers.
  void serve(Vaccept_npu& npu);

  // Whether a channel stalls in this cycle.
  bool stalls();

  bool idle() const { return reads_.empty() && writes_.empty() && beats_.empty() && responses_.empty(); }

 private:
  struct Request {
    uint32_t address;
    unsigned beats;
    bool operator==(const Request&) const = default;
  };
  struct Burst : Request {
    uint64_t due;
    unsigned done = 0;
    bool failed = false;
  };
  struct Beat {
    uint64_t data;
    uint8_t strobes;
    bool last;
    bool operator==(const Beat&) const = default;
  };

  bool holds(uint32_t address) const { return address + sizeof(uint64_t) <= memory_.size(); }
  void serve_reads(Vaccept_npu& npu);
  void serve_writes(Vaccept_npu& npu);
  void store(Burst& burst, const Beat& beat);

  std::span<std::byte> memory_;
  Disturbance disturbance_;
  uint64_t random_ = 1;
  uint64_t now_ = 0;
  std::deque<Burst> reads_, writes_, responses_;
  std::deque<Beat> beats_;  // write data may come before its address
  // What was offered and not taken in the last cycle.
  std::optional<Request> held_read_, held_write_;
  std::optional<Beat> held_beat_;
};

}  // namespace Accept::hardware
