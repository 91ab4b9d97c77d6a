// Throughput of the default spec, in the RTL's own cycles. `ctest -V -R test.rtl` shows the figures.
#include <cstdio>

#include "hardware/schedule.hpp"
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

// The fewest steps in which the engine can compute a tile, which is one row for each lane.
size_t least_steps(const Shape& shape) {
  // A step fetches one input, for up to kColumns neurons.
  size_t fetches = 0;
  // A step finishes one neuron, and none of a layer can finish until the last value of the one before is
  // ready.
  size_t critical_path = shape.front() - 1;
  for (size_t layer = 1; layer < shape.size(); ++layer) {
    fetches += (shape[layer] + kColumns - 1) / kColumns * shape[layer - 1];
    critical_path += shape[layer] + (layer > 1 ? kNeuronLatency - 1 : 0);
  }
  return std::max(fetches, critical_path);
}

}  // namespace

TEST_CASE("Each published shape runs within 5% of its bound") {
  constexpr double kEngineLatency = 17;  // From a step until its output is stored, in npu_sequencer.sv.
  for (const Shape& shape : kPublishedShapes) {
    const double bus = std::max(shape.front(), shape.back()) / 2.0;  // 8 bytes a cycle each way
    const double engine = static_cast<double>(least_steps(shape)) / kLanes;
    // A tile holds one of the two output buffers from its first step until its last beat has left.
    const double buffers = (engine + kEngineLatency / kLanes + shape.back() / 2.0) / 2;
    const double bound = std::max({bus, engine, buffers});
    const double cycles = cycles_per_row(shape, 2048);
    std::printf("%-10s %5.2f cycles a row; bus %5.2f, engine %5.2f, buffers %5.2f; %.2f times the bound\n",
                name_of(shape).c_str(), cycles, bus, engine, buffers, cycles / bound);
    CHECK(cycles >= bound);
    CHECK(cycles <= 1.05 * bound);
  }
}

TEST_CASE("A compute-bound network sustains 128 multiply-adds a cycle") {
  for (const Shape& shape : {Shape{64, 64, 64, 64}, Shape{32, 128, 64, 8}}) {
    const double rate = multiplies_in(shape) / cycles_per_row(shape, 1024);
    std::printf("%-12s %.1f multiply-adds a cycle\n", name_of(shape).c_str(), rate);
    CHECK(rate >= 128);
  }
}
