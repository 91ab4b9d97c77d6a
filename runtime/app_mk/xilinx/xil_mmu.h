#pragma once

#include "xil_types.h"

#ifdef __cplusplus
extern "C" {
#endif

// Maps the 1 MiB around `address` to itself, with these bits of a section descriptor. On the host it does
// nothing.
void Xil_SetTlbAttributes(UINTPTR address, u32 attributes);

#ifdef __cplusplus
}
#endif
