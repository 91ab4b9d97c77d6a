#include <stdlib.h>

int number_in(const char* text) { return (int)strtol(text, NULL, 10); }
