// Throughput of the default spec, in the RTL's own cycles. `ctest -V -R test.rtl` shows the figures.
#include <cstdio>

#include "networks.hpp"
#include "rig.hpp"
#include "support/catch.hpp"

using namespace Accept::hardware;
using namespace Accept::test;

namespace {

// One job, from its start to its last acknowledged write.
double cycles_per_row(const Shape& shape, size_t rows) {
  std::mt19937 random(1);
  const RandomNetwork network(shape, random);
  const Prepared prepared(network.mlp());
  Rig rig;
  Driver driver(rig.npu, rig.staging());
  driver.load(prepared);
  const uint64_t before = driver.counters().cycles;
  rig.run(driver, prepared, network.inputs(rows, random), {});
  return static_cast<double>(driver.counters().cycles - before) / rows;
}

}  // namespace

TEST_CASE("Each published shape runs within twice its bound") {
  for (const Shape& shape : kPublishedShapes) {
    const double bus = std::max(shape.front(), shape.back()) / 2.0;  // 8 bytes a cycle each way
    const double multipliers = static_cast<double>(multiplies_in(shape)) / (kLanes * kColumns);
    const double bound = std::max({bus, multipliers, 2.0});
    const double cycles = cycles_per_row(shape, 2048);
    std::printf("%-10s %5.2f cycles a row; bus %4.1f, multipliers %5.2f; %.2f times the bound\n",
                name_of(shape).c_str(), cycles, bus, multipliers, cycles / bound);
    CHECK(cycles <= 2 * bound);
  }
}

TEST_CASE("A compute-bound network sustains 128 multiply-adds a cycle") {
  for (const Shape& shape : {Shape{64, 64, 64, 64}, Shape{32, 128, 64, 8}}) {
    const double rate = multiplies_in(shape) / cycles_per_row(shape, 1024);
    std::printf("%-12s %.1f multiply-adds a cycle\n", name_of(shape).c_str(), rate);
    CHECK(rate >= 128);
  }
}
