// Formats that the Zynq lacks.
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define CASE(name) (strcmp(argv[1], name) == 0)

int main(int argc, char** argv) {
  char* word = NULL;
  if (CASE("print-binary")) printf("%b %s\n", argc, "next");
  if (CASE("print-accent")) printf("%ls\n", L"\u0101");
  if (CASE("scan-allocating")) sscanf("12", "%ms", &word);
  if (CASE("wide-numbered")) wprintf(L"%1$d\n", argc);
  return 0;
}
