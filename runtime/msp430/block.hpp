// What the loader and an MSP430 program agree on. docs/msp430.md has the memory map.
#pragma once

#include <stdint.h>

namespace Accept::msp430 {

constexpr uint16_t kRamStart = 0x1C00, kRamEnd = 0x2400;
constexpr uint16_t kFramStart = 0x4400, kFramEnd = 0xFF80;  // The vectors follow.

// The fastest rate at which FRAM needs no wait states.
constexpr uint32_t kCyclesPerSecond = 8'000'000;

// The coarse timer counts once in this many cycles.
constexpr unsigned kCyclesPerCount = 8;

// The lowest bytes of RAM, which the stack must not reach.
constexpr uint16_t kGuardSize = 32;

constexpr uint32_t kMagic = 0x3150534D;  // "MSP1": the digit is the format's version.

// Where the peripherals are. mspdebug's simulator has them only below 0x200, unlike the chip.
struct Machine {
  uint16_t uart = 0x05C0;          // eUSCI_A0, the LaunchPad's back channel.
  uint16_t coarse_timer = 0x0400;  // TA2, which interrupts once a period.
  uint16_t fine_timer = 0x0440;    // TA3, which counts every cycle.
  uint16_t last_count = 0xFFFF;    // The coarse timer's period, less one.
  uint16_t guard_start = kRamStart;
  uint16_t emulated = false;
};

// The loader puts this at the symbol accept_block. The arguments follow it, and then the heap.
struct Block {
  uint32_t magic = 0;
  uint32_t deadline_periods = UINT32_MAX;
  uint64_t token = 0;
  Machine machine{};
  uint16_t uart_divider = 4, uart_modulation = 0x5551;  // 115200 baud.
  uint16_t argc = 0, argv = 0;
  uint16_t end = 0;

  uint16_t started = false;  // The program sets this, so that it can tell a reset from its start.
  uint16_t wire_users = 0;   // While there are any, a debugger must not enter accept_stop,
  uint16_t overdue = false;  // and sets this instead.
  uint16_t padding[2]{};
};
static_assert(sizeof(Block) == 48, "the host and the chip must lay it out alike");

// Why accept_stop was entered. A debugger may enter it too, with the cause in r12 and the program counter in
// r13.
enum Stop : uint16_t {
  kTimeout,
  kStackOverflow,
  kUnexpectedInterrupt,
  kInvalidInstruction,
  kCrash,
  kNullPointer
};

}  // namespace Accept::msp430
