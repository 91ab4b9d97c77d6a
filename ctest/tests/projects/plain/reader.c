#include <stdio.h>

int main(int argc, char** argv) {
  FILE* const file = fopen(argv[argc - 1], "r");
  for (int c; file && (c = fgetc(file)) != EOF;) putchar(c);
  return !file;
}
