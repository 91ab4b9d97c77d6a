// newlib's scanner. It takes six bytes from alloca, once, and Clang's alloca is not safe from interrupts.
static long long room;
#define __builtin_alloca(size) &room

#include <../stdio/vfscanf.c>
