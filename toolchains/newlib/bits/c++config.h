// libstdc++ was configured for a system without threads, and for less of C than the runtime has.
#pragma once

#include_next <bits/c++config.h>

// This declares std::mutex, std::thread and the rest, which the runtime completes. __GTHREADS stays
// undefined: it would change the layout of std::shared_ptr and of other types that the library was compiled
// with.
#define _GLIBCXX_HAS_GTHREADS 1
#define _GLIBCXX_HAVE_TLS 1

#define _GLIBCXX_HAVE_ALIGNED_ALLOC 1
#define _GLIBCXX_HAVE_AT_QUICK_EXIT 1
#define _GLIBCXX_HAVE_QUICK_EXIT 1
#define _GLIBCXX_HAVE_TIMESPEC_GET 1
