#include <accept/roi.h>
#include <stdio.h>
#include <xstandin.h>

int main(int argc, char** argv) {
  const char mode = argv[argc - 1][0];
  accept_roi_begin();
  print("from the BSP\n");
  accept_roi_end();
  if (mode == 'f') __builtin_trap();
  if (mode == 'h') {
    for (;;) continue;
  }

  FILE* const file = fopen("half.txt", "w");
  fprintf(file, "%.1f after %d interrupt\n", XHalve(5), XRaiseInterrupt());
  return 5;
}
