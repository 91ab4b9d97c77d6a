// In place of newlib's placeholder. The values are the FPSCR's bits.
#pragma once

#define FE_INVALID 0x01
#define FE_DIVBYZERO 0x02
#define FE_OVERFLOW 0x04
#define FE_UNDERFLOW 0x08
#define FE_INEXACT 0x10
#define FE_ALL_EXCEPT 0x1F

#define FE_TONEAREST 0x000000
#define FE_UPWARD 0x400000
#define FE_DOWNWARD 0x800000
#define FE_TOWARDZERO 0xC00000

typedef unsigned fenv_t;
typedef unsigned fexcept_t;

#define FE_DFL_ENV ((const fenv_t*)-1)
