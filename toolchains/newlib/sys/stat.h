// There are no symbolic links, so lstat() is stat().
#pragma once

#include_next <sys/stat.h>

#if __POSIX_VISIBLE >= 200112
__BEGIN_DECLS
int lstat(const char*, struct stat*) __asm__("stat");
__END_DECLS
#endif
