#include <stdio.h>
#include <string.h>
#include <unistd.h>

extern char** environ;
int number_in(const char* text);

int main(int argc, char** argv) {
  if (strcmp(argv[1], "exit") == 0) return number_in(argv[2]);
  if (strcmp(argv[1], "sleep") == 0) return (int)sleep(number_in(argv[2]));
  if (strcmp(argv[1], "crash") == 0) {
    puts("before");
    __builtin_trap();
  }
  if (strcmp(argv[1], "copy") == 0) {
    for (int c = 0; (c = getchar()) != EOF;) putchar(c);
  }
  if (strcmp(argv[1], "surroundings") == 0) {
    for (char** variable = environ; *variable; ++variable) puts(*variable);
    char line[80];
    FILE* const file = fopen(__FILE__, "r");
    return !file || !fgets(line, sizeof line, file) || fputs(line, stdout) == EOF;
  }
  for (int i = 2; i < argc; ++i) puts(argv[i]);
  return 0;
}
