#include <stdio.h>
#include <stdlib.h>

char* greeting(const char* name);

int main(int argc, char** argv) {
  if (argc < 2) exit(1);
  printf("%s\n", greeting(argv[1]));
  exit(0);
}
