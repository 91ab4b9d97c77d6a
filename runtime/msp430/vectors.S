; Reset, the timer's interrupt, and the ways into a fault report. The numbers are those of block.hpp.
#define RAM_START 0x1C00
#define RAM_END 0x2400
#define GUARD_SIZE 32
#define TIMEOUT 0
#define STACK_OVERFLOW 1
#define UNEXPECTED_INTERRUPT 2
#define CRASH 4

  .section .text.accept_vectors, "ax", @progbits
  .p2align 1

; The linker script puts this first, and its address in each vector that has no handler.
accept_unexpected_interrupt:
  mov #UNEXPECTED_INTERRUPT, r12
  jmp .Linterrupted

; It takes the same number of cycles each time, so that the clock can leave them out.
  .global accept_tick
accept_tick:
  cmp #RAM_START + GUARD_SIZE, sp
  jlo .Loverflow
  cmp #RAM_END, sp
  jhs .Loverflow
  add &accept_clock + 8, &accept_clock
  addc &accept_clock + 10, &accept_clock + 2
  adc &accept_clock + 4
  add &accept_clock + 12, &accept_clock + 14
  dec &accept_clock + 16
  sbc &accept_clock + 18
  jnc .Ltimeout
  reti
.Loverflow:
  mov #STACK_OVERFLOW, r12
  jmp .Linterrupted
.Ltimeout:
  mov #TIMEOUT, r12
.Linterrupted:
  add #2, sp
  pop r13
  jmp accept_stop

  .global accept_crash
accept_crash:
  mov r12, r15
  mov #CRASH, r12
  pop r13
  dec r13                       ; The call, not what follows it.

; The report has a stack of its own, since the program's may be spent.
  .global accept_stop
accept_stop:
  clr sr
  mov &accept_coarse_timer, r14
  clr 0(r14)
  mov sp, r14
  mov #.Lreport_stack_top, sp
  call #accept_report_stop

  .global accept_reset
accept_reset:
  clr sr
  mov #0x5A80, &__WDTCTL        ; Holds the watchdog.
  mov #RAM_END, sp
  call #accept_start

  .section .noinit.accept_report_stack, "aw", @nobits
  .p2align 1
  .skip 256
.Lreport_stack_top:

  .section __interrupt_vector_46, "a", @progbits ; TA2's first.
  .short accept_tick
  .section __interrupt_vector_62, "a", @progbits ; The simulator's timer is wired here, where nothing masks it.
  .short accept_tick
  .section __interrupt_vector_63, "a", @progbits
  .short accept_reset
