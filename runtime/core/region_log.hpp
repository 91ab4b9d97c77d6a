// The finished regions of a run. A signal or the deadline may stop the program between any two stores, so
// each update takes effect with its last one.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/limits.hpp"

namespace Accept::core {

// Not __atomic_signal_fence, which Clang cannot compile for every processor.
inline void compiler_barrier() { asm volatile("" ::: "memory"); }

struct RegionLog {
  // Where in the console text regions ended. ACCEPT left a line break there, and its eval.py scripts count
  // on it.
  struct Place {
    uint64_t offset, regions;
  };
  static constexpr size_t kPlacesPerLine = ACCEPT_PLACES_PER_LINE;

  uint64_t regions;
  uint64_t ticks_by_parity[2];
  size_t place_count;
  Place places[kPlacesPerLine];  // The latest. Earlier ones have gone on the wire.

  uint64_t ticks() const { return ticks_by_parity[regions % 2]; }

  void add_region(uint64_t duration) {
    ticks_by_parity[(regions + 1) % 2] = ticks() + duration;
    compiler_barrier();
    ++regions;
  }

  void add_place(uint64_t offset) {
    places[place_count] = {offset, 1};
    compiler_barrier();
    ++place_count;
  }
};

}  // namespace Accept::core
