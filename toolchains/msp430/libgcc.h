// What GCC's own build would tell libgcc about the target.
#pragma once

#include <float.h>
#include <stddef.h>

#define FINE_GRAINED_LIBRARIES
#define __FLOAT_WORD_ORDER__ __BYTE_ORDER__
#define TARGET_HAS_NO_HW_DIVIDE
#define MIN_UNITS_PER_WORD 4  // So that its double words have 64 bits.
#define LIBGCC2_UNITS_PER_WORD 4
#define __LIBGCC_HAS_SF_MODE__
#define __LIBGCC_HAS_DF_MODE__
#define __LIBGCC_SF_MANT_DIG__ FLT_MANT_DIG
#define __LIBGCC_DF_MANT_DIG__ DBL_MANT_DIG
#define __LIBGCC_SF_FUNC_EXT__ f
#define __LIBGCC_DF_FUNC_EXT__
#define __LIBGCC_SF_EXCESS_PRECISION__ 0
#define __LIBGCC_DF_EXCESS_PRECISION__ 0
#define __libgcc_cmp_return__ HI
#define __libgcc_shift_count__ HI
