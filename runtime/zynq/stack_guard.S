// Clang does not probe the stack, so a large frame can leap the unmapped addresses below it, wrap below 0, and
// land in on-chip memory or on a device. memory.cpp therefore maps those read-only at first. The first write to
// each page or section comes here: it is a stack overflow if the stack pointer has wrapped, and is otherwise
// allowed from then on.
#include "zynq/stack_guard.h"

  .syntax unified
  .arm
  .equ END_OF_DDR, 0x40000000

  .section .text.accept_check_guarded_write, "ax"
  .global accept_check_guarded_write
  .type accept_check_guarded_write, %function
accept_check_guarded_write:
  ldr sp, =saved_registers
  stm sp, {r0-r3, sp}^
  ldr r0, [sp, #16]
  cmp r0, #END_OF_DDR
  bhi fatal
  mrc p15, 0, r0, c5, c0, 0       // Only a permission fault, of a section or a page, can be ours.
  movw r1, #0x40D
  and r0, r0, r1
  cmp r0, #0xD
  bne fatal

  mrc p15, 0, r0, c6, c0, 0       // r0 is the address, r1 points at its descriptor, and r2 holds that.
  mrc p15, 0, r1, c2, c0, 0
  bfc r1, #0, #14
  lsr r2, r0, #20
  ldr r2, [r1, r2, lsl #2]!
  mov r3, #ACCEPT_SECTION_GUARD
  tst r2, #2
  bne 1f
  bfc r2, #0, #10
  ubfx r1, r0, #12, #8
  add r1, r2, r1, lsl #2
  ldr r2, [r1]
  mov r3, #ACCEPT_PAGE_GUARD
1:
  eor r2, r2, r3                  // If it was guarded, the upper of the two bits is now clear and the lower set.
  and r0, r2, r3
  and r3, r3, r3, lsr #4
  cmp r0, r3
  bne fatal

  str r2, [r1]
  mcr p15, 0, r1, c7, c10, 1      // Clean the descriptor's cache line, and forget the old translation.
  dsb
  mrc p15, 0, r0, c6, c0, 0
  bfc r0, #0, #12
  mcr p15, 0, r0, c8, c7, 3
  dsb
  ldm sp, {r0-r3}
  subs pc, lr, #8

fatal:
  ldm sp, {r0-r3}
  b accept_fatal_data_abort

  .section .bss.accept_check_guarded_write, "aw", %nobits
  .balign 4
saved_registers:
  .space 20
