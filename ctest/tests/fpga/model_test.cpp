// The fixed-point model against double precision, for the default spec.
#include "sim/model.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "networks.hpp"
#include "support/catch.hpp"

using namespace Accept::hardware;
using namespace Accept::test;

namespace {

// As a fraction of the largest output, or of 1.
double worst_error(const RandomNetwork& network, const std::vector<float>& inputs) {
  const std::vector<double> exact = network.exact(inputs);
  std::vector<float> fixed(exact.size());
  const Saturated saturated = run_model(to_fixed_point(network.mlp()), inputs.data(), fixed.data(),
                                        inputs.size() / network.mlp().inputs);
  CHECK(saturated.inputs + saturated.neurons == 0);
  double error = 0;
  double largest = 1;
  for (size_t i = 0; i < exact.size(); ++i) {
    error = std::max(error, std::abs(fixed[i] - exact[i]));
    largest = std::max(largest, std::abs(exact[i]));
  }
  return error / largest;
}

// One input and one neuron.
struct Single {
  accept_range range;
  accept_activation activation;
  float weight = 1;
  float bias = 0;
  accept_range sum_range{range.min * weight + bias, range.max* weight + bias};
  accept_layer layer{1, 1, activation, &weight, &bias, &sum_range};
  accept_mlp mlp{"single", 1, 1, 1, &layer, &range, nullptr};

  std::pair<std::vector<float>, Saturated> run(const std::vector<float>& inputs) const {
    std::vector<float> outputs(inputs.size());
    const Saturated saturated = run_model(to_fixed_point(mlp), inputs.data(), outputs.data(), inputs.size());
    return {outputs, saturated};
  }
};

}  // namespace

TEST_CASE("Fixed point stays close to double precision on random networks") {
  double worst = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const Shape shape = random_shape(random);
    const RandomNetwork network(shape, random);
    INFO("seed " << seed << ", " << name_of(shape));
    const double error = worst_error(network, network.inputs(37, random));
    CHECK(error < 5e-4);
    worst = std::max(worst, error);
  }
  std::printf("Fixed point's worst error is %.1e.\n", worst);
}

TEST_CASE("A deep ReLU network keeps its precision") {
  std::mt19937 random(1);
  const RandomNetwork network(Shape(13, 32), random, std::vector(12, ACCEPT_RELU));
  CHECK(worst_error(network, network.inputs(64, random)) < 1e-4);
}

TEST_CASE("Tanh and sigmoid are within 1e-5 everywhere") {
  std::vector<float> inputs;
  for (int i = -20000; i <= 20000; ++i) inputs.push_back(static_cast<float>(i) / 1024);
  const auto tanh = Single{{-10, 10}, ACCEPT_TANH}.run(inputs).first;
  const auto sigmoid = Single{{-10, 10}, ACCEPT_SIGMOID}.run(inputs).first;
  double worst = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const double x = inputs[i];
    worst =
        std::max({worst, std::abs(tanh[i] - std::tanh(x)), std::abs(sigmoid[i] - 1 / (1 + std::exp(-x)))});
  }
  CHECK(worst < 1e-5);
}

TEST_CASE("Inputs of any magnitude, and far from zero, keep their precision") {
  for (const float scale : {1e-20F, 1.0F, 1e20F}) {
    const Single identity{{-scale, scale}, ACCEPT_LINEAR};
    CHECK(std::abs(identity.run({0.3F * scale}).first[0] / scale - 0.3) < 1e-5);
  }
  const Single narrow{{1000, 1001}, ACCEPT_LINEAR, 0.7F, -700};
  CHECK(std::abs(narrow.run({1000.25F}).first[0] - (1000.25 * 0.7F - 700)) < 1e-4);
}

TEST_CASE("Inputs that saturate are clamped and counted, and a margin beyond the range is not") {
  const Single identity{{0, 1}, ACCEPT_LINEAR};
  CHECK(identity.run({-1, 0, 2}).second.inputs == 0);
  const auto [outputs, saturated] = identity.run({100, -INFINITY, NAN, 0.5F});
  CHECK(saturated.inputs == 3);
  CHECK(std::abs(outputs[0] - 4) < 1e-5);
  CHECK(std::abs(outputs[1] + 4) < 1e-5);
  CHECK(outputs[3] == 0.5F);
}

TEST_CASE("Neurons that saturate are counted") {
  const Single understated{{-1, 1}, ACCEPT_LINEAR, 1, 0, {-0.01F, 0.01F}};
  CHECK(understated.run({0.01F, 1, -1}).second.neurons == 2);
}

TEST_CASE("Weights beyond fixed point, and oversized networks made at run time, are refused by name") {
  CHECK_THROWS_WITH((Single{{-1, 1}, ACCEPT_TANH, 1e9F}.run({0})), Contains("network single has weights"));
  CHECK_THROWS_WITH((Single{{-1, 1}, ACCEPT_LINEAR, NAN}.run({0})), Contains("network single has weights"));
  std::mt19937 random(1);
  CHECK_THROWS_WITH(to_fixed_point(RandomNetwork({kMaxWidth + 1, 1}, random).mlp()), Contains("max_width"));
}
