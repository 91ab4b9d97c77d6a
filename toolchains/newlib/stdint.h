// Debian's compiler has a <stdint.h> of its own, after which newlib's <inttypes.h> leaves out PRId64.
#pragma once

#include <machine/_default_types.h>
#include <sys/_stdint.h>

#include_next <stdint.h>
