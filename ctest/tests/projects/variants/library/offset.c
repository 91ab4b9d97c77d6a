#include "offset.h"

#ifdef OTHER
double offset(void) { return 2; }
#else
double offset(void) { return 0; }
#endif
