#pragma once

#include "fpga/bus.hpp"
#include "hardware/counters.hpp"
#include "hardware/prepared.hpp"

namespace Accept::hardware {

// Memory that the FPGA can reach, for rows that it cannot use where they are: two batches each way.
struct Staging {
  alignas(128) float in[2][kBatchBytes / sizeof(float)];
  alignas(128) float out[2][kBatchBytes / sizeof(float)];
};

// Every wait has a deadline, and every failure goes to accept_fail.
class Driver {
 public:
  // Checks that the FPGA holds the NPU of this spec.
  Driver(Bus& bus, Staging& staging);

  // Does nothing if the hardware already holds this network.
  void load(const Prepared& network);

  void run(const Prepared& network, const float* in, float* out, size_t rows);

  const Counters& counters();

 private:
  std::optional<uint32_t> usable_address(const void* memory, size_t bytes);
  void load_words(std::span<const uint64_t> words);
  void queue(uint32_t source, size_t input_words, uint32_t destination, size_t output_words, size_t rows,
             size_t steps);
  void wait_until_clear(Status bit);

  Bus& bus_;
  Staging& staging_;
  const Prepared* loaded_ = nullptr;
  uint64_t work_in_flight_ = 0;  // upper bounds on cycles, of the jobs not known to be done
  uint64_t work_uncounted_ = 0;  // and of those since the hardware's counters were read
  uint32_t last_counts_[3] = {};
  Counters counters_;
};

}  // namespace Accept::hardware
