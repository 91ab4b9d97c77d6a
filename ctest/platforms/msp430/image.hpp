// A job laid out in an MSP430FR5969's memory.
#pragma once

#include "boards/image.hpp"
#include "msp430/block.hpp"

namespace Accept::msp430 {

// The simulator's timer interrupts often, to stop a runaway stack while only the guard has been overwritten.
// Of its UART, only the registers up to the transmit buffer lie where its tracer sees them.
constexpr Machine kSimulatedMachine{.uart = 0x01F0,
                                    .coarse_timer = 0x01C0,
                                    .fine_timer = 0x01A0,
                                    .last_count = 255,
                                    .guard_start = 0x1000,
                                    .emulated = true};

// Where a program has accept_block and accept_stop.
struct Runtime {
  std::uint16_t block = 0, stop = 0;
};

// Fails if the program lacks our runtime.
Runtime find_runtime(std::string_view elf);

void check_fit(const Job& job);
Image make_image(const Job& job, const BoardConfig& board);

// In TI's text format, which mspdebug reads.
std::string as_ti_text(const Image& image);

}  // namespace Accept::msp430
