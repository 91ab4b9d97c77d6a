// newlib leaves utime() to the system.
#pragma once

#include <sys/types.h>
#include_next <sys/utime.h>

__BEGIN_DECLS
int utime(const char*, const struct utimbuf*);
__END_DECLS
