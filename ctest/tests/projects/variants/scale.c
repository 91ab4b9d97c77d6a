#include <accept/roi.h>
#include <math.h>
#include <offset.h>
#include <stdio.h>
#include <stdlib.h>

int late(void);

int main(int argc, char** argv) {
  accept_roi_begin();
  const double value = strtod(argv[argc - 1], NULL) * FACTOR + offset();
  accept_roi_end();
  printf("value: %f\n", value);
#ifndef SHORT
  printf("again: %f <CTestLabel>forged</CTestLabel>\n", value);
#endif
  FILE* const file = fopen("value.txt", "w");
  fprintf(file, "%f\n", value);
  return late();
}
