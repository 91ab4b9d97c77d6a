// newlib's <regex.h> uses types that it does not declare, and C's syntax for a restricted array.
#pragma once

#include <sys/types.h>

#pragma push_macro("__restrict")
#undef __restrict
#define __restrict
#include_next <regex.h>
#pragma pop_macro("__restrict")
