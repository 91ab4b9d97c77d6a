// This folder makes newlib's headers say what a desktop's do, so that programs build unchanged.
// Every newlib header includes this one first.
#pragma once

// A desktop's g++ defines this, so C++ sees all of POSIX even with -std=c++17.
#if defined(__cplusplus) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE 1
#endif

#include_next <sys/features.h>

// The runtime has clock_gettime(), nanosleep() and clock_nanosleep().
#define _POSIX_CLOCK_SELECTION 200809L
#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_CPUTIME 200809L
#define _POSIX_THREAD_CPUTIME 200809L

// The runtime adds these formats, and <inttypes.h> then has SCNu8 and the like.
#define _WANT_IO_C99_FORMATS 1

// arm-none-eabi-gcc makes int32_t a long, which breaks overloads and std::max(x, 0). Calls pass both alike.
#ifndef __clang__
#undef __INT32_TYPE__
#undef __UINT32_TYPE__
#undef __INT_LEAST32_TYPE__
#undef __UINT_LEAST32_TYPE__
#undef __INT32_MAX__
#undef __UINT32_MAX__
#undef __INT32_C
#undef __UINT32_C
#define __INT32_TYPE__ int
#define __UINT32_TYPE__ unsigned int
#define __INT_LEAST32_TYPE__ int
#define __UINT_LEAST32_TYPE__ unsigned int
#define __INT32_MAX__ 0x7fffffff
#define __UINT32_MAX__ 0xffffffffU
#define __INT32_C(c) c
#define __UINT32_C(c) c##U
#endif
