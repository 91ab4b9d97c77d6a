#include "training/trainer.hpp"

#include <cmath>

#include "training/network_file.hpp"
#include "training/reference.hpp"

using namespace Accept::training;

namespace {

// Its columns differ by many orders of magnitude, and one is constant.
Samples awkward_samples(std::size_t rows) {
  return draw(rows, 3, 1, [](float* row) {
    row[3] = 1e4F * (3 + std::sin(2 * row[0]) + row[1] * row[1]);
    row[0] = 500 + 100 * row[0];
    row[1] *= 1e-6F;
    row[2] = 7;
  });
}

Samples disc_samples(std::size_t rows, std::size_t outputs) {
  return draw(rows, 2, outputs, [=](float* row) {
    const bool inside = std::hypot(row[0], row[1]) < 0.8;
    row[1 + outputs] = !inside;
    row[2] = inside;
  });
}

double worst_relative_error(const Network& network, const Samples& samples) {
  double worst = 0;
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    worst = std::max(worst,
                     std::abs(evaluate(network, samples.row(row))[0] / samples.row(row)[samples.inputs] - 1));
  }
  return worst;
}

}  // namespace

TEST_CASE("small and large networks learn a function of awkward scales, and state true ranges") {
  const Topology topology = GENERATE(Topology{3, 8, 1}, Topology{3, 24, 12, 1});
  const Metric metric = GENERATE(Metric::kRmse, Metric::kMeanRelativeError, Metric::kRowRelativeError);
  const Samples samples = awkward_samples(1000);
  const Trained trained = train(samples, topology, {.metric = metric, .effort = 0.4});
  CHECK(worst_relative_error(trained.network, awkward_samples(300)) < (topology.size() == 3 ? 0.01 : 0.05));
  CHECK_THAT(trained.summary, Contains("on 125 held-out rows"));
  for (std::size_t row = 0; row < samples.rows(); ++row) evaluate(trained.network, samples.row(row), true);
  CHECK(trained.network.input_ranges[0].min == Approx(400).margin(2));
}

TEST_CASE("every activation can be trained") {
  const auto activation = GENERATE(ACCEPT_RELU, ACCEPT_SIGMOID, ACCEPT_TANH);
  const Trained trained = train(awkward_samples(500), {3, 10, 1}, {.activation = activation, .effort = 0.3});
  CHECK(trained.network.layers[0].activation == activation);
  CHECK(trained.error < 500);  // The outputs' deviation is 8,000.
}

TEST_CASE("a seed repeats exactly, and another differs") {
  const Topology topology = GENERATE(Topology{3, 4, 1}, Topology{3, 64, 1});
  const auto file = [&](std::uint64_t seed) {
    return format_network(train(awkward_samples(400), topology, {.seed = seed, .effort = 0.05}).network, "");
  };
  CHECK(file(5) == file(5));
  CHECK(file(5) != file(6));
}

TEST_CASE("classes are learnt from one output or from one for each") {
  const std::size_t outputs = GENERATE(1, 2);
  const Network network =
      train(disc_samples(1000, outputs), {2, 5, outputs}, {.metric = Metric::kMissRate, .effort = 0.3})
          .network;
  const Samples unseen = disc_samples(500, outputs);
  int misses = 0;
  for (std::size_t row = 0; row < unseen.rows(); ++row) {
    const std::vector<double> scores = evaluate(network, unseen.row(row));
    misses += (scores[0] > (outputs == 1 ? 0.5 : scores[1])) != (unseen.row(row)[2] == 1);
  }
  CHECK(misses < 20);
  CHECK_THROWS_WITH(train(awkward_samples(9), {3, 1}, {.metric = Metric::kMissRate}),
                    Contains("outputs of two values"));
}

TEST_CASE("a single sample is learnt, and is not called held out") {
  const Trained trained = train(awkward_samples(1), {3, 2, 1}, {});
  CHECK(worst_relative_error(trained.network, awkward_samples(1)) < 1e-4);
  CHECK_THAT(trained.summary, Contains("on 1 training rows"));
}

TEST_CASE("going on from a network keeps it at no effort, and otherwise improves it") {
  const Samples samples = awkward_samples(500);
  const Trained rough = train(samples, {3, 6, 1}, {.activation = ACCEPT_SIGMOID, .effort = 0.01});
  const Network same = refine(samples, rough.network, {.effort = 0}).network;
  CHECK(evaluate(same, samples.row(0))[0] == Approx(evaluate(rough.network, samples.row(0))[0]));
  CHECK(refine(samples, rough.network, {}).error < rough.error / 2);
}

TEST_CASE("the search stops at the cheapest shape that meets the bound") {
  const Samples plane = draw(300, 2, 1, [](float* row) { row[2] = row[0] - 2 * row[1]; });
  CHECK(search(plane, 1e-4, {}).network.topology() == Topology{2, 1});

  const Samples valley = draw(300, 2, 1, [](float* row) { row[2] = std::abs(row[0] + row[1]); });
  int tried = 0;
  const Trained found = search(valley, 1e-3, {.progress = [&](std::string_view) { ++tried; }});
  CHECK_THAT(found.summary, Contains("2-2-1 relu"));
  CHECK(tried == 2);
}
