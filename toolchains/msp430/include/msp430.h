// TI's register definitions, and the intrinsics that Clang lacks.
#pragma once

#include <msp430fr5969.h>

#ifndef __ASSEMBLER__

// The header gives a vector's offset in bytes, and Clang takes its number.
#define interrupt(vector) interrupt((vector) / 2)
#define __interrupt__(vector) __interrupt__((vector) / 2)

#define __no_operation() __asm__ volatile("nop")
#define __enable_interrupt() __asm__ volatile("nop\n eint\n nop" ::: "memory")
#define __disable_interrupt() __asm__ volatile("dint\n nop" ::: "memory")
#define __bis_SR_register(bits) __asm__ volatile("nop\n bis %0, r2\n nop" ::"ri"((unsigned)(bits)) : "memory")
#define __bic_SR_register(bits) __asm__ volatile("bic %0, r2\n nop" ::"ri"((unsigned)(bits)) : "memory")

static __inline__ unsigned __get_SR_register(void) {
  unsigned status;
  __asm__ volatile("mov r2, %0" : "=r"(status));
  return status;
}

#endif
