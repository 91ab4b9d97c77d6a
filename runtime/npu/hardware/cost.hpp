// The cost model: the cycles for which a job keeps the hardware busy, on a bus that never stalls.
#pragma once

#include <accept/npu_backend.h>

#include "hardware/spec.hpp"

namespace Accept::hardware {

// The most rows that one job can take. Whole tiles, so the next job's buffers stay aligned.
constexpr size_t rows_within(size_t bytes, const accept_mlp& mlp) {
  const size_t width = mlp.inputs > mlp.outputs ? mlp.inputs : mlp.outputs;
  return bytes / (width * sizeof(float) * kLanes) * kLanes;
}

// Long enough to hide the gap between jobs, and short enough that the 32-bit count of cycles cannot wrap.
inline constexpr size_t kMaxJobBytes = 4 << 20;

uint64_t load_cycles(size_t words);

// The addresses matter by a few cycles, because bursts end at multiples of 128 bytes.
uint64_t run_cycles(const accept_mlp& mlp, size_t rows, uint32_t source = 0, uint32_t destination = 0);

}  // namespace Accept::hardware
