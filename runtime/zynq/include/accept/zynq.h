// What the Zynq port offers to drivers.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Stop and restart the clock that times regions and keeps the deadline. Pauses nest.
void accept_clock_pause(void);
void accept_clock_resume(void);

// Moves that clock forward, to account for the time of modelled hardware.
void accept_clock_advance(uint64_t nanoseconds);

// 4 KiB at a fixed address that nothing else uses. On the emulator it starts as zeros and a cosimulator sees
// it.
void* accept_mailbox(void);

#ifdef __cplusplus
}
#endif
