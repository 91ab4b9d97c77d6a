// What the parts of the MSP430 port share.
#pragma once

#include "msp430/block.hpp"

extern "C" {
extern Accept::msp430::Block accept_block;
extern uint16_t accept_coarse_timer;  // Its address, for vectors.S.

// Ends the run as a crash with this cause, and sends the stack.
[[noreturn]] void accept_crash(const char* cause);
}

namespace Accept::msp430 {

inline volatile uint16_t& reg(uint16_t address) { return *reinterpret_cast<volatile uint16_t*>(address); }

void start_console();
void reopen_console();

void start_clock();
void pause_clock();
void resume_clock();

void fill_guard();
void check_guard();
void report_reset();

[[noreturn]] void finish(const char* ending, int status, const char* reason);

}  // namespace Accept::msp430
