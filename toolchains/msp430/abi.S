; The helpers that Clang calls, by their names in the MSP430's EABI, on top of libgcc's.

.macro function name
  .section .text.\name, "ax", @progbits
  .p2align 1
  .global \name
  .type \name, @function
\name:
.endm

.macro alias name, target
  function \name
  br #\target
  .size \name, . - \name
.endm

; libgcc would return a made-up quotient.
.macro divisor first, others:vararg
  .ifnb \first
    tst \first
    jnz 1f
    divisor \others
  .else
    call #__divided_by_zero
1:
  .endif
.endm

.macro division name, target, registers:vararg
  function \name
  divisor \registers
  br #\target
  .size \name, . - \name
.endm

; Two 64-bit operands come in r8 to r11 and r12 to r15. A C function takes r12 to r15 and the stack.
.macro wide name, target, registers:vararg
  function \name
  .ifnb \registers
    divisor \registers
  .endif
  push r15
  push r14
  push r13
  push r12
  mov r8, r12
  mov r9, r13
  mov r10, r14
  mov r11, r15
  call #\target
  add #8, sp
  ret
  .size \name, . - \name
.endm

; Shifts r13:r12 by r14, a bit at a time.
.macro shift name, first, second, third
  function \name
  and #31, r14
  jz 2f
1:
  \first
  \second
  \third
  dec r14
  jnz 1b
2:
  ret
  .size \name, . - \name
.endm

  function __divided_by_zero
  mov #1f, r12
  br #accept_crash
  .size __divided_by_zero, . - __divided_by_zero
1:
  .asciz "integer division by zero"

  shift __mspabi_slll, "rla r12", "rlc r13"
  shift __mspabi_sral, "rra r13", "rrc r12"
  shift __mspabi_srll, "clrc", "rrc r13", "rrc r12"

  alias __mspabi_mpyi, __mulhi3
  alias __mspabi_mpyl, __mulsi3
  wide __mspabi_mpyll, __muldi3

  division __mspabi_divi, __divhi3, r13
  division __mspabi_divu, __udivhi3, r13
  division __mspabi_remi, __modhi3, r13
  division __mspabi_remu, __umodhi3, r13
  division __mspabi_divli, __divsi3, r14, r15
  division __mspabi_divul, __udivsi3, r14, r15
  division __mspabi_remli, __modsi3, r14, r15
  division __mspabi_remul, __umodsi3, r14, r15
  wide __mspabi_divlli, __divdi3, r12, r13, r14, r15
  wide __mspabi_divull, __udivdi3, r12, r13, r14, r15
  wide __mspabi_remlli, __moddi3, r12, r13, r14, r15
  wide __mspabi_remull, __umoddi3, r12, r13, r14, r15

  alias __mspabi_addf, __addsf3
  alias __mspabi_subf, __subsf3
  alias __mspabi_mpyf, __mulsf3
  alias __mspabi_divf, __divsf3
  wide __mspabi_addd, __adddf3
  wide __mspabi_subd, __subdf3
  wide __mspabi_mpyd, __muldf3
  wide __mspabi_divd, __divdf3
  wide __mspabi_cmpd, __compare_doubles

  alias __mspabi_cvtdf, __truncdfsf2
  alias __mspabi_cvtfd, __extendsfdf2
  alias __mspabi_fixfli, __fixsfsi
  alias __mspabi_fixful, __fixunssfsi
  alias __mspabi_fixflli, __fixsfdi
  alias __mspabi_fixfull, __fixunssfdi
  alias __mspabi_fixdli, __fixdfsi
  alias __mspabi_fixdul, __fixunsdfsi
  alias __mspabi_fixdlli, __fixdfdi
  alias __mspabi_fixdull, __fixunsdfdi
  alias __mspabi_fltlif, __floatsisf
  alias __mspabi_fltulf, __floatunsisf
  alias __mspabi_fltllif, __floatdisf
  alias __mspabi_fltullf, __floatundisf
  alias __mspabi_fltlid, __floatsidf
  alias __mspabi_fltuld, __floatunsidf
  alias __mspabi_fltllid, __floatdidf
  alias __mspabi_fltulld, __floatundidf
