// newlib declares lstat() only for some systems.
#pragma once

#include_next <sys/stat.h>

#if __POSIX_VISIBLE >= 200112
__BEGIN_DECLS
int lstat(const char*, struct stat*);
__END_DECLS
#endif
