// The RTL, under the real driver, against the bit-exact model and the cost model. These hold for any spec.
#include <cmath>
#include <cstring>
#include <limits>

#include "hardware/cost.hpp"
#include "networks.hpp"
#include "rig.hpp"
#include "sim/model.hpp"
#include "support/catch.hpp"

using namespace Accept::hardware;
using namespace Accept::test;

namespace {

void add_odd_values(std::vector<float>& inputs, std::mt19937& random) {
  using Limits = std::numeric_limits<float>;
  const float odd[] = {0.0F,          -0.0F,         Limits::infinity(),  -Limits::infinity(),
                       Limits::max(), Limits::min(), Limits::quiet_NaN(), -Limits::denorm_min()};
  for (float& value : inputs) {
    if (random() % 16 == 0) value = odd[random() % std::size(odd)];
    if (random() % 8 == 0) value = std::ldexp(value, static_cast<int>(random() % 40) - 34);
  }
}

void require_agreement(Rig& rig, Driver& driver, const Prepared& network, const std::vector<float>& inputs,
                       Rig::Offsets offsets) {
  const Counters before = driver.counters();
  const std::vector<float> actual = rig.run(driver, network, inputs, offsets);
  const Counters after = driver.counters();

  std::vector<float> expected(actual.size());
  const size_t rows = inputs.size() / network.network.mlp->inputs;
  const Saturated saturated = run_model(network.network, inputs.data(), expected.data(), rows);
  REQUIRE(std::memcmp(actual.data(), expected.data(), actual.size() * sizeof(float)) == 0);
  REQUIRE(after.saturated_inputs - before.saturated_inputs == saturated.inputs);
  REQUIRE(after.saturated_neurons - before.saturated_neurons == saturated.neurons);
}

}  // namespace

TEST_CASE("The RTL and sim agree bit for bit, whatever the network, rows, alignment and stalls") {
  Rig rig;
  Driver driver(rig.npu, rig.staging());
  std::deque<Prepared> networks;  // the driver knows a network by its address
  const char* soak = std::getenv("ACCEPT_RTL_SEEDS");
  for (unsigned seed = 0; seed < (soak != nullptr ? std::stoul(soak) : 200); ++seed) {
    std::mt19937 random(seed);
    const Shape shape = random_shape(random);
    RandomNetwork network(shape, random);
    if (seed % 4 == 0) network.understate_ranges();
    const Prepared& prepared = networks.emplace_back(network.mlp());
    for (int call = 0; call < 2; ++call) {
      const size_t rows = 1 + random() % (random() % 2 == 0 ? 3 * kLanes : 8 * kLanes);
      const unsigned stall_percent = std::array{0U, 10U, 50U, 90U}[random() % 4];
      INFO("seed " << seed << ", " << name_of(shape) << ", " << rows << " rows, " << stall_percent << "%");
      std::vector<float> inputs = network.inputs(rows, random);
      if (random() % 2 == 0) add_odd_values(inputs, random);
      rig.npu.disturb({seed, stall_percent, random() % 2 == 0});
      require_agreement(rig, driver, prepared, inputs, {random() % 1100, random() % 1100});
    }
  }
  CHECK(driver.counters().saturated_inputs > 0);
  CHECK(driver.counters().saturated_neurons > 0);
}

TEST_CASE("Long runs agree too: several staged batches, and queues that fill") {
  Rig rig;
  Driver driver(rig.npu, rig.staging());
  std::deque<Prepared> networks;
  std::mt19937 random(1);
  for (const Shape& shape : {Shape{1, 15}, Shape{15, 1}, Shape{3, 16, 3}}) {
    const RandomNetwork network(shape, random);
    const Prepared& prepared = networks.emplace_back(network.mlp());
    const size_t batch = rows_within(kBatchBytes, network.mlp());
    for (const Rig::Offsets offsets : {Rig::Offsets{0, 0}, {1, 0}, {0, 1}, {3, 5}}) {
      const size_t rows = offsets.in == 1 ? 2 * batch : 2 * batch + 1 + random() % batch;
      INFO(name_of(shape) << ", " << rows << " rows at " << offsets.in << " and " << offsets.out);
      rig.npu.disturb({1, offsets.in == 0 ? 60U : 0U});
      require_agreement(rig, driver, prepared, network.inputs(rows, random), offsets);
    }
  }
}

TEST_CASE("The cost model is within 5% of the RTL's cycles") {
  Rig rig;
  Driver driver(rig.npu, rig.staging());
  std::deque<Prepared> networks;
  double worst = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    const Shape shape = random_shape(random);
    const RandomNetwork network(shape, random);
    const Prepared& prepared = networks.emplace_back(network.mlp());
    driver.load(prepared);
    for (const size_t rows : {size_t{1}, 1 + random() % (2 * kLanes), 1 + random() % (12 * kLanes)}) {
      const Rig::Offsets at{random() % 16 * 2, random() % 16 * 2};
      const uint64_t before = driver.counters().cycles;
      rig.run(driver, prepared, network.inputs(rows, random), at);
      const auto actual = static_cast<double>(driver.counters().cycles - before);
      const auto modelled = static_cast<double>(run_cycles(network.mlp(), rows, 4 * at.in, 4 * at.out));
      INFO("seed " << seed << ", " << name_of(shape) << ", " << rows << " rows: " << actual << " cycles");
      CHECK(std::abs(modelled / actual - 1) <= 0.05);
      worst = std::max(worst, std::abs(modelled / actual - 1));
    }
  }
  std::printf("The cost model's worst error is %.2f%%.\n", 100 * worst);
}
