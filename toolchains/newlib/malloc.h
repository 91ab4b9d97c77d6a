// Clang rejects newlib's <stdlib.h> after its <malloc.h>, whose declarations lack "nothrow".
#pragma once

#include <stdlib.h>

#include_next <malloc.h>
