// newlib has getline() and getdelim() under other names.
#pragma once

#include_next <stdio.h>

#if __POSIX_VISIBLE >= 200809
__BEGIN_DECLS
ssize_t getline(char**, size_t*, FILE*) __asm__("__getline");
ssize_t getdelim(char**, size_t*, int, FILE*) __asm__("__getdelim");
__END_DECLS
#endif
