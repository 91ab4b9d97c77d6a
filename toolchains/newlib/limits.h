// Debian's compiler has a <limits.h> of its own, which leaves out POSIX's.
#pragma once

#include <sys/features.h>

#include_next <limits.h>

#if __POSIX_VISIBLE
#include <sys/syslimits.h>
#endif
