// Counts what the kernel costs on the Cortex-A9 with NEON, and as the same source without it.
#include <accept/runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "builds.hpp"

namespace {

constexpr std::size_t kRows = 512;

template <class Run>
double nanoseconds_a_row(Run run) {
  const uint64_t start = accept_ticks();
  run();
  return 1e9 * static_cast<double>(accept_ticks() - start) / static_cast<double>(accept_ticks_per_second()) /
         kRows;
}

}  // namespace

int main() {
  std::printf("%s ns a row\n%-12s %9s %9s %7s\n", accept_is_emulated() ? "Emulated" : "Measured", "shape",
              "NEON", "scalar", "ratio");
  std::vector<float> weights(4096), in(64 * kRows), with(64 * kRows), without(64 * kRows);
  for (float& weight : weights) weight = (2 * drand48() - 1) * Accept::simd::packing_scale(ACCEPT_SIGMOID);
  for (float& value : in) value = 2 * drand48() - 1;
  double product = 1;
  for (int shape = 0; shape < kShapeCount; ++shape) {
    const double neon =
        nanoseconds_a_row([&] { neon_builds[shape].run(weights.data(), in.data(), with.data(), kRows); });
    const double scalar = nanoseconds_a_row(
        [&] { scalar_builds[shape].run(weights.data(), in.data(), without.data(), kRows); });
    for (std::size_t i = 0; i < with.size(); ++i) {
      if (!(std::abs(with[i] - without[i]) < 1e-4))
        accept_fail("the two builds of %s differ", neon_builds[shape].name);
    }
    std::printf("%-12s %9.1f %9.1f %7.2f\n", neon_builds[shape].name, neon, scalar, scalar / neon);
    product *= scalar / neon;
  }
  std::printf("%-32s %7.2f\n", "geometric mean", std::pow(product, 1.0 / kShapeCount));
}
