// Crashes and the deadline: each ends the run with its cause and a copy of the stack.
#include <assert.h>
#include <msp430.h>
#include <stdlib.h>
#include <string.h>

#include "core/port.hpp"
#include "msp430/msp430.hpp"

namespace Accept::msp430 {
namespace {

constexpr uint16_t kGuardWord = 0x0AC5;  // No instruction, so that a jump into the guard stops the simulator.
constexpr char kOverflow[] = "stack overflow: the stack holds 2016 bytes";
static_assert(kRamEnd - kRamStart - kGuardSize == 2016);

// On the simulator the guard also covers the ROM below the RAM, but not the information FRAM amid it.
uint16_t next_guard_word(uint16_t address) { return address == 0x17FE ? 0x1A00 : address + 2; }

bool guard_is_whole() {
  for (uint16_t address = accept_block.machine.guard_start; address < kRamStart + kGuardSize;
       address = next_guard_word(address)) {
    if (reg(address) != kGuardWord) return false;
  }
  return true;
}

const char* describe(Stop stop, const char* stated) {
  switch (stop) {
    case kTimeout:
      return "";
    case kStackOverflow:
      return kOverflow;
    case kUnexpectedInterrupt:
      return "an interrupt came that has no handler";
    case kInvalidInstruction:
      return "invalid instruction";
    case kNullPointer:
      return "a null pointer was followed";
    default:
      return stated;
  }
}

}  // namespace

void fill_guard() {
  for (uint16_t address = accept_block.machine.guard_start; address < kRamStart + kGuardSize;
       address = next_guard_word(address)) {
    reg(address) = kGuardWord;
  }
}

void check_guard() {
  if (!guard_is_whole()) finish("fault", 0, kOverflow);
}

// After a loss of power or a debugger's reset this returns, and the runner sees the program start again.
void report_reset() {
  for (uint16_t cause = 0, tries = 0; tries < 32 && (cause = SYSRSTIV) != 0; ++tries) {
    if (cause < SYSRSTIV_WDTTO || cause > SYSRSTIV_MPUSEG3IFG) continue;
    check_guard();
    finish("fault", 0,
           cause == SYSRSTIV_WDTTO ? "the watchdog reset the chip" : "an invalid access reset the chip");
  }
}

extern "C" [[noreturn]] void accept_report_stop(Stop stop, uint16_t pc, uint16_t sp, const char* stated) {
  const port::Wire wire;
  if (!guard_is_whole()) stop = kStackOverflow;
  // The stack is whole only from the guard up.
  const bool sp_is_in_stack = sp >= kRamStart && sp <= kRamEnd;
  if (!sp_is_in_stack) stop = kStackOverflow, sp = kRamStart;
  wire->lines("stack", &pc, sizeof pc);
  wire->lines("stack", reinterpret_cast<const void*>(sp), kRamEnd - sp);
  finish(stop == kTimeout ? "timeout" : "fault", 0, describe(stop, stated));
}

}  // namespace Accept::msp430

extern "C" void __assert_func(const char* file, int line, const char*, const char* expression) {
  static char cause[160];
  char number[8];
  const char* const slash = strrchr(file, '/');
  const char* const parts[] = {"assertion failed: ",   expression, " (", slash ? slash + 1 : file, ":",
                               utoa(line, number, 10), ")"};
  for (const char* const part : parts) strlcat(cause, part, sizeof cause);
  accept_crash(cause);
}
