#include "zynq/write_modes.hpp"

#include <fcntl.h>

#include "zynq/files.hpp"

namespace Accept::zynq::files {
namespace {

// A set of hashes, with open addressing. Once it is full, no new file is taken to replace the host's.
constexpr std::size_t kSlots = 4096, kMostEvents = kSlots * 3 / 4;
std::uint32_t events[kSlots];
std::size_t event_count;

std::uint32_t key_of(Event event, const Path& path) {
  return hash_of(path.c_str()) << 2 | (static_cast<std::uint32_t>(event) + 1);
}

std::uint32_t& slot_of(std::uint32_t key) {
  std::size_t slot = key >> 2;
  while (events[slot %= kSlots] != 0 && events[slot] != key) ++slot;
  return events[slot];
}

bool happened(Event event, const Path& path) { return slot_of(key_of(event, path)) != 0; }

}  // namespace

void remember(Event event, const char* path) {
  const std::uint32_t key = key_of(event, Path(path));
  if (event_count == kMostEvents || slot_of(key) != 0) return;
  slot_of(key) = key;
  ++event_count;
}

wire::WriteMode mode_of_new_file(const char* typed, int flags) {
  using enum wire::WriteMode;
  if (event_count == kMostEvents) return kUpdate;
  const Path path(typed);
  const bool starts_afresh = (flags & (O_TRUNC | O_EXCL)) == O_TRUNC || happened(Event::kRemoved, path);
  if (!starts_afresh)
    return (flags & (O_ACCMODE | O_APPEND | O_EXCL)) == (O_WRONLY | O_APPEND) ? kAppend : kUpdate;
  return happened(Event::kMissed, path) || happened(Event::kListed, path.parent()) ? kUpdate : kReplace;
}

}  // namespace Accept::zynq::files
