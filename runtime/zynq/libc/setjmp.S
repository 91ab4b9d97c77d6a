// A jmp_buf holds r4-r11, sp, lr, d8-d15, whether the signal mask was saved, and that mask.
  .syntax unified
  .arm
  .equ HAS_MASK, 104
  .equ MASK, 108

  .macro function name
  .weak \name
  .type \name, %function
\name:
  .endm

  .text
function _setjmp
  mov r1, #0
function sigsetjmp
  ldr r2, =accept_blocked_signals
  ldr r2, [r2]
  str r1, [r0, #HAS_MASK]
  str r2, [r0, #MASK]
  mov ip, sp
  stm r0!, {r4-r11, ip, lr}
  vstm r0, {d8-d15}
  mov r0, #0
  bx lr

function _longjmp
  ldm r0!, {r4-r11, ip, lr}
  vldm r0, {d8-d15}
  mov sp, ip
  movs r0, r1
  moveq r0, #1
  bx lr

// Here, so that a program with setjmp() and no signals links nothing else.
  .bss
  .balign 4
  .global accept_blocked_signals
accept_blocked_signals:
  .space 4
