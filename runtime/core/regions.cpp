#include <accept/roi.h>
#include <accept/runtime.h>
#include <stdio_ext.h>

#include <cstdarg>
#include <cstdio>

#include "core/port.hpp"

namespace {

unsigned depth;
std::uint64_t began, total_ticks, regions;

// Where in the console text regions ended. ACCEPT left a line break there, and its eval.py scripts count on
// it.
struct Place {
  std::uint64_t offset, regions;
};
constexpr std::size_t kMostPlaces = 64;
Place places[kMostPlaces];
std::size_t place_count;

void note_place() {
  if (place_count == kMostPlaces) return;
  const std::uint64_t offset = Accept::port::console_size() + __fpending(stdout);
  if (place_count == 0 || places[place_count - 1].offset != offset) places[place_count++].offset = offset;
  ++places[place_count - 1].regions;
}

}  // namespace

void accept_roi_begin() {
  if (depth++ == 0) began = accept_ticks();
}

void accept_roi_end() {
  const std::uint64_t now = accept_ticks();
  if (depth == 0) Accept::port::end_in_failure("accept_roi_end() was called without accept_roi_begin()");
  if (--depth > 0) return;
  total_ticks += now - began;
  ++regions;
  note_place();
  Accept::port::region_ended();
}

void accept_report_counter(const char* name, std::uint64_t value) {
  Accept::port::Wire()->line("count", value, name);
}

void accept_fail(const char* format, ...) {
  static char reason[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  Accept::port::end_in_failure(reason);
}

namespace Accept::core {

bool in_region() { return depth > 0; }

void close_regions() {
  while (in_region()) accept_roi_end();
}

void report_end(const char* ending, int status, const char* reason) {
  const port::Wire wire;
  if (regions) wire->line("time", total_ticks, regions);
  for (std::size_t i = 0; i < place_count; ++i) wire->line("place", places[i].offset, places[i].regions);
  if (*reason) wire->line("reason", reason);
  wire->line("end", ending, static_cast<std::uint64_t>(status & 0xFF));
}

}  // namespace Accept::core
