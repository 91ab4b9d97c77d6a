#include <accept/roi.h>
#include <math.h>
#include <stdio.h>

enum { kCount = 50 };

void solve(const float* points, float* angles, int count);

int main(void) {
  float points[kCount][2], angles[kCount][2];
  for (int i = 0; i < kCount; ++i) {
    const float shoulder = 0.4F + 0.02F * (float)i, elbow = 1.4F - 0.02F * (float)i;
    points[i][0] = (cosf(shoulder) + cosf(shoulder + elbow)) / 2;
    points[i][1] = (sinf(shoulder) + sinf(shoulder + elbow)) / 2;
  }
  accept_roi_begin();
  solve(points[0], angles[0], kCount);
  accept_roi_end();
  for (int i = 0; i < kCount; ++i) printf("%f %f\n", angles[i][0], angles[i][1]);
  return 0;
}
