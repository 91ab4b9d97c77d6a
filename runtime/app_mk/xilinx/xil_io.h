// Reads and writes of registers, under Xilinx's names.
#pragma once

#include <stdio.h>

#include "xil_types.h"

// Xilinx's <xil_io.h> brings this in too.
#define xil_printf printf

static __inline__ u8 Xil_In8(UINTPTR address) { return *(volatile u8*)address; }
static __inline__ u16 Xil_In16(UINTPTR address) { return *(volatile u16*)address; }
static __inline__ u32 Xil_In32(UINTPTR address) { return *(volatile u32*)address; }
static __inline__ u64 Xil_In64(UINTPTR address) { return *(volatile u64*)address; }
static __inline__ void Xil_Out8(UINTPTR address, u8 value) { *(volatile u8*)address = value; }
static __inline__ void Xil_Out16(UINTPTR address, u16 value) { *(volatile u16*)address = value; }
static __inline__ void Xil_Out32(UINTPTR address, u32 value) { *(volatile u32*)address = value; }
static __inline__ void Xil_Out64(UINTPTR address, u64 value) { *(volatile u64*)address = value; }
