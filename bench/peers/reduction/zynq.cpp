// Accept::sum beside the same source without NEON. On the emulator, time is a count of instructions.
#include <accept/reduce.hpp>
#include <cstdio>

#include "../../../runtime/reduce/block_sum.hpp"
#include "../../reduction/samples.hpp"

int main(int argc, char** argv) {
  Accept::Harness harness("peers_reduction", "Accept::sum with and without NEON, in us",
                          {.size = 1 << 16, .reps = 1});
  Elements elements(harness);
  return harness.run(argc, argv, [&](const Accept::Options& options) {
    std::printf("%-7s %10s %10s %6s\n", "element", "NEON", "without", "ratio");
    elements.for_each([&]<class T>(const char* name, T) {
      using namespace Accept::reduction;
      const Samples<T> samples(options.size);
      Accept::Sum<T> sums[2]{};
      const double neon = harness.time([&] { sums[0] = Accept::sum(samples.values); });
      const double without =
          harness.time([&] { sums[1] = block_sum<T, Simd::kNone>(samples.values.data(), options.size); });
      harness.verify(name, [&] { return samples.agrees(sums[0]) && samples.agrees(sums[1]); });
      std::printf("%-7s %10.2f %10.2f %6.2f\n", name, 1e6 * neon, 1e6 * without, without / neon);
    });
  });
}
