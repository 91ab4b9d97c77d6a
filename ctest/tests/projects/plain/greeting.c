#include <stdio.h>
#include <stdlib.h>

char* greeting(const char* name) {
  char* const text = malloc(64);
  snprintf(text, 64, "hello, %s", name);
  return text;
}
