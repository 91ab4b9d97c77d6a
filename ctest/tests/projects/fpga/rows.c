// Maps aligned rows inside a region. Outside it come misaligned rows, and a row that saturates.
#include <accept/roi.h>
#include <math.h>
#include <stdio.h>

#include "gap_network.h"

enum { kRows = 601 };
static _Alignas(8) float in[2 * kRows + 1], out[2][2 * kRows + 2];

static void gap(const float* row, float* result) {
  result[0] = fabsf(row[0] - row[1]);
  result[1] = row[0] + 1;
}

int main(void) {
  for (int i = 0; i <= 2 * kRows; ++i) in[i] = (float)(i * 37 % 101) / 101;
  accept_roi_begin();
  accept_npu_map(&gap_network, gap, in, out[0], kRows);
  accept_roi_end();
  accept_npu_map(&gap_network, gap, in + 1, out[1] + 1, kRows);

  const float far[2] = {1000, 0};
  float ignored[2];
  accept_npu_map(&gap_network, gap, far, ignored, 1);

  FILE* file = fopen("out.txt", "w");
  for (int i = 0; i < 2 * kRows; ++i) fprintf(file, "%.9g %.9g\n", out[0][i], out[1][i + 1]);
  return fclose(file);
}
