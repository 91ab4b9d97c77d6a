// printf's formatting. newlib's, with the arithmetic that its floats need, would fill the chip.
#pragma once

#include <stdarg.h>
#include <stddef.h>

// Text gathers between `next` and `end`. Once that is full, `drain` makes room; without one, the rest is
// lost.
typedef struct Output {
  char *next, *end;
  void (*drain)(struct Output*);
  int count;
} Output;

void __format(Output* output, const char* format, va_list arguments);
