// Tells which of many pairs of triangles in the unit cube meet, by Moller's interval test.
// Usage: jmeint PAIRS SEED. Writes meets.u8.
#include <accept/roi.h>
#include <overlap_network.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

struct Point {
  float x, y, z;
};

Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
float dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Point cross(Point a, Point b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Triangle {
  explicit Triangle(const float* v) : corners{{v[0], v[1], v[2]}, {v[3], v[4], v[5]}, {v[6], v[7], v[8]}} {}

  Point corners[3];
  Point normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
};

struct Interval {
  float low, high;
};

// Where `triangle` crosses the plane of `other`, along the line that both planes share. False if it does not.
// Random triangles never lie in one plane, so that case counts as apart.
bool find_crossing(const Triangle& triangle, const Triangle& other, Interval& crossing) {
  float heights[3];
  for (int i = 0; i < 3; ++i) heights[i] = dot(other.normal, triangle.corners[i] - other.corners[0]);
  const bool above[] = {heights[0] > 0, heights[1] > 0, heights[2] > 0};
  if (above[0] == above[1] && above[1] == above[2]) return false;

  const int alone = above[0] == above[1] ? 2 : above[0] == above[2] ? 1 : 0;
  const Point line = cross(triangle.normal, other.normal);
  const float start = dot(line, triangle.corners[alone]);
  const auto towards = [&](int corner) {
    return start + (dot(line, triangle.corners[corner]) - start) * heights[alone] /
                       (heights[alone] - heights[corner]);
  };
  const float a = towards((alone + 1) % 3), b = towards((alone + 2) % 3);
  crossing = a < b ? Interval{a, b} : Interval{b, a};
  return true;
}

// Gives a score for "meet" and one for "apart". The higher wins.
void test_pair(const float* corners, float* scores) {
  const Triangle first(corners), second(corners + 9);
  Interval a, b;  // Swapping the triangles reverses the line, so b is negated.
  const bool meet = find_crossing(first, second, a) && find_crossing(second, first, b) && a.low <= -b.low &&
                    -b.high <= a.high;
  scores[0] = meet;
  scores[1] = !meet;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 || std::atoi(argv[1]) < 1) return std::puts("usage: jmeint PAIRS SEED"), 2;
  const std::size_t count = std::atoi(argv[1]);
  srand48(std::atoi(argv[2]));
  std::vector<float> corners(18 * count), scores(2 * count);
  std::vector<unsigned char> meets(count);
  for (float& coordinate : corners) coordinate = drand48();

  accept_roi_begin();
  accept_npu_map(&overlap_network, test_pair, corners.data(), scores.data(), count);
  for (std::size_t i = 0; i < count; ++i) meets[i] = scores[2 * i] > scores[2 * i + 1];
  accept_roi_end();

  std::FILE* file = std::fopen("meets.u8", "wb");
  return file == nullptr || std::fwrite(meets.data(), count, 1, file) != 1 || std::fclose(file) != 0;
}
