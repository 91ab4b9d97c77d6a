// newlib forgets to give getrusage() C linkage.
#pragma once

#include <sys/time.h>

__BEGIN_DECLS
#include_next <sys/resource.h>
__END_DECLS
