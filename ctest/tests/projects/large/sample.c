// Copies every fiftieth byte.
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 3) return 1;
  FILE* const in = fopen(argv[1], "rb");
  FILE* const out = fopen(argv[2], "wb");
  for (char record[50]; fread(record, sizeof record, 1, in) == 1;) fputc(record[0], out);
  return fclose(out);
}
