#include <accept/roi.h>
#include <accept/runtime.h>
#include <stdio_ext.h>

#include <charconv>
#include <cstdarg>
#include <cstdio>

#include "core/port.hpp"

namespace {

using Accept::core::RegionLog;

unsigned depth;
std::uint64_t began;
RegionLog own_log;
RegionLog* region_log = &own_log;

void send_places() {
  const Accept::port::Wire wire;
  constexpr std::size_t kMostDigits = 20;
  static char text[RegionLog::kPlacesPerLine * 2 * (kMostDigits + 1)];
  char* end = text;
  for (std::size_t i = 0; i < region_log->place_count; ++i) {
    for (const std::uint64_t number : {region_log->places[i].offset, region_log->places[i].regions}) {
      end = std::to_chars(end, end + kMostDigits, number).ptr;
      *end++ = ' ';
    }
  }
  if (end == text) return;
  end[-1] = '\0';
  wire->line("place", text);
  region_log->place_count = 0;
}

void note_place() {
  const std::uint64_t offset = Accept::port::console_size() + __fpending(stdout);
  const std::size_t count = region_log->place_count;
  if (count > 0 && region_log->places[count - 1].offset == offset) {
    ++region_log->places[count - 1].regions;
    return;
  }
  if (count == RegionLog::kPlacesPerLine) send_places();
  region_log->add_place(offset);
}

// These two are not inlined, so that their locks and stack frames stay outside the time that is measured.
__attribute__((noinline)) bool enter_outermost() {
  const Accept::port::RegionLock lock;
  return depth++ == 0;
}

__attribute__((noinline)) void leave_at(std::uint64_t now) {
  const Accept::port::RegionLock lock;
  if (depth == 0) Accept::port::end_in_failure("accept_roi_end() was called without accept_roi_begin()");
  if (--depth > 0) return;
  region_log->add_region(now > began ? now - began : 0);  // Another thread may have read the clock later.
  note_place();
  Accept::port::region_ended();
}

}  // namespace

void accept_roi_begin() {
  if (enter_outermost()) began = accept_ticks();
}

void accept_roi_end() { leave_at(accept_ticks()); }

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

void keep_regions_in(RegionLog& log) { region_log = &log; }

bool in_region() { return depth > 0; }

void close_regions() {
  while (in_region()) accept_roi_end();
}

void report_end(const char* ending, int status, const char* reason) {
  const port::Wire wire;
  if (region_log->regions) wire->line("time", region_log->ticks(), region_log->regions);
  send_places();
  if (*reason) wire->line("reason", reason);
  wire->line("end", ending, static_cast<std::uint64_t>(status & 0xFF));
}

}  // namespace Accept::core
