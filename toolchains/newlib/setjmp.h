// In place of newlib's, which lacks sigsetjmp(), and whose longjmp() does not restore d8 to d15.
#pragma once

#include <sys/cdefs.h>

__extension__ typedef long long jmp_buf[14];

__BEGIN_DECLS
int setjmp(jmp_buf) __asm__("_setjmp") __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __asm__("_longjmp") __dead2;

#if __POSIX_VISIBLE
typedef jmp_buf sigjmp_buf;
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
void _longjmp(jmp_buf, int) __dead2;
int sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
void siglongjmp(sigjmp_buf, int) __dead2;
#endif
__END_DECLS
