// newlib declares sched_yield() only for a system with threads.
#pragma once

#include_next <sched.h>

__BEGIN_DECLS
int sched_yield(void);
__END_DECLS
