// C11's clock and timegm(), which the runtime defines.
#pragma once

#include_next <time.h>

#if __ISO_C_VISIBLE >= 2011 && !defined(TIME_UTC)
#define TIME_UTC 1
__BEGIN_DECLS
int timespec_get(struct timespec*, int);
__END_DECLS
#endif

#if __MISC_VISIBLE
__BEGIN_DECLS
time_t timegm(struct tm*);
__END_DECLS
#endif
