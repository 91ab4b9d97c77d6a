// The hardware's arithmetic, bit for bit. It knows nothing of lanes or schedules.
#pragma once

#include "hardware/fixed_network.hpp"

namespace Accept::hardware {

struct Saturated {
  uint64_t inputs = 0;
  uint64_t neurons = 0;
};

Saturated run_model(const FixedNetwork& network, const float* in, float* out, size_t rows);

}  // namespace Accept::hardware
