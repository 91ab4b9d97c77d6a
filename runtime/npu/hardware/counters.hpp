#pragma once

#include <accept/runtime.h>

namespace Accept::hardware {

// What `sim` and `fpga` add to a run's result.
struct Counters {
  uint64_t cycles = 0;
  uint64_t bytes = 0;  // over the bus, in both directions
  uint64_t saturated_inputs = 0;
  uint64_t saturated_neurons = 0;

  void report() const {
    if (bytes == 0) return;
    accept_report_counter("npu_cycles", cycles);
    accept_report_counter("npu_bytes", bytes);
    accept_report_counter("npu_saturated_inputs", saturated_inputs);
    accept_report_counter("npu_saturated_neurons", saturated_neurons);
  }
};

}  // namespace Accept::hardware
