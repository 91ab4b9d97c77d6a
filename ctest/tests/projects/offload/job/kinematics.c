#include <ik_network.h>
#include <math.h>

static void find_angles(const float* point, float* angles) {
  angles[1] = acosf(2 * (point[0] * point[0] + point[1] * point[1]) - 1);
  angles[0] = atan2f(point[1], point[0]) - angles[1] / 2;
}

void solve(const float* points, float* angles, int count) {
  accept_npu_map(&ik_network, find_angles, points, angles, count);
}
