// The system's name.
#pragma once

#include <sys/cdefs.h>

struct utsname {
  char sysname[65], nodename[65], release[65], version[65], machine[65];
};

__BEGIN_DECLS
int uname(struct utsname*);
__END_DECLS
