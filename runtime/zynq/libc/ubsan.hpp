// The data that -fsanitize=undefined passes to its handlers, in GCC and Clang alike, and their report.
#pragma once

#include <stdint.h>

namespace Accept::zynq::ubsan {

struct Place {
  const char* file;
  uint32_t line, column;
};

struct Type {
  uint16_t kind, details;
  char name[1];  // With its quotes, and as long as it needs.

  bool is_float() const { return kind == 1; }
  bool is_signed() const { return kind == 0 && (details & 1); }
  unsigned bits() const { return is_float() ? details : 1U << (details >> 1); }
};

// A number that fits in a pointer, or the address of a larger one.
using Value = uintptr_t;

// As on a desktop, each place is reported once.
[[gnu::format(printf, 2, 3)]] void report(Place& place, const char* format, ...);
[[noreturn]] void halt();

// Such as "load of".
const char* name_of_access(unsigned kind);

}  // namespace Accept::zynq::ubsan
