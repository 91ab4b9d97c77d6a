// The finished regions of a run. A signal or the deadline may stop the program between any two stores, so
// each update takes effect with its last one.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace Accept::core {

struct RegionLog {
  // Where in the console text regions ended. ACCEPT left a line break there, and its eval.py scripts count
  // on it.
  struct Place {
    std::uint64_t offset, regions;
  };
  static constexpr std::size_t kPlacesPerLine = 64;

  std::uint64_t regions;
  std::uint64_t ticks_by_parity[2];
  std::size_t place_count;
  Place places[kPlacesPerLine];  // The latest. Earlier ones have gone on the wire.

  std::uint64_t ticks() const { return ticks_by_parity[regions % 2]; }

  void add_region(std::uint64_t duration) {
    ticks_by_parity[(regions + 1) % 2] = ticks() + duration;
    std::atomic_signal_fence(std::memory_order_release);
    ++regions;
  }

  void add_place(std::uint64_t offset) {
    places[place_count] = {offset, 1};
    std::atomic_signal_fence(std::memory_order_release);
    ++place_count;
  }
};

}  // namespace Accept::core
