// Clang finds newlib's <stdatomic.h>, which uses types that it does not declare.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include_next <stdatomic.h>
