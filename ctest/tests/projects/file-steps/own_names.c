// ISO C leaves these names to the program.
#include <stdio.h>

int dup(void) { return 1; }
int chdir(void) { return 2; }
int lstat(void) { return 3; }
int opendir(void) { return 4; }
int realpath(void) { return 5; }

int main(void) {
  FILE* const file = fopen("sum", "w");
  return !file || fprintf(file, "%d", dup() + chdir() + lstat() + opendir() + realpath()) < 0;
}
