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
#define __even_in_range(value, bound) (value)

// In a handler itself: the status that it returns to lies just above its frame pointer.
#define __bis_SR_register_on_exit(bits) (((volatile unsigned*)__builtin_frame_address(0))[1] |= (bits))
#define __bic_SR_register_on_exit(bits) (((volatile unsigned*)__builtin_frame_address(0))[1] &= ~(bits))

// In steps of 4 cycles, and a few more than asked for.
#define __delay_cycles(cycles) accept_delay_cycles(cycles)
static __inline__ void accept_delay_cycles(unsigned long cycles) {
  unsigned low = (unsigned)(cycles / 4), high = (unsigned)(cycles / 4 >> 16);
  __asm__ volatile("1: sub %2, %0\n subc %3, %1\n jc 1b" : "+&r"(low), "+&r"(high) : "r"(1), "r"(0));
}

static __inline__ unsigned __get_SR_register(void) {
  unsigned status;
  __asm__ volatile("mov r2, %0" : "=r"(status));
  return status;
}

#endif
