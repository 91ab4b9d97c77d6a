// Times accept_npu_run beside Eigen, XNNPACK and FANN on one thread, and checks each against doubles.
// Usage: peers_networks [ROWS...]. Rows that are not a multiple of 32 also get misaligned buffers.
#include <accept/npu.h>
#include <floatfann.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>

#include "peers.hpp"

namespace {

struct Shape {
  const char* name;
  const accept_network* network;
};
#define SHAPE(name, ...) {#name, &peer_##name##_network},
const std::vector<Shape> kShapes = {FOR_EACH_SHAPE(SHAPE)};  // CMakeLists.txt defines the list.
constexpr int kPublishedShapes = 7;

// FANN stores each neuron's weights and then its bias. Its default steepness makes the standard sigmoid.
std::vector<Layer> layers_of(fann* network) {
  std::vector<unsigned> widths(fann_get_num_layers(network));
  fann_get_layer_array(network, widths.data());
  std::vector<Layer> layers;
  const float* next = network->weights;
  for (std::size_t l = 1; l < widths.size(); ++l) {
    Layer& layer = layers.emplace_back(Layer{widths[l - 1], widths[l], {}, {}});
    for (std::size_t o = 0; o < layer.outputs; ++o, next += layer.inputs + 1) {
      layer.weights.insert(layer.weights.end(), next, next + layer.inputs);
      layer.biases.push_back(next[layer.inputs]);
    }
  }
  return layers;
}

double worst_error(const Job& job) {
  const std::size_t inputs = job.layers.front().inputs;
  double worst = 0;
  for (std::size_t row = job.rows - std::min<std::size_t>(job.rows, 64); row < job.rows; ++row) {
    std::vector<double> values(job.in + row * inputs, job.in + (row + 1) * inputs);
    for (const Layer& layer : job.layers) {
      std::vector<double> sums(layer.biases.begin(), layer.biases.end());
      for (std::size_t w = 0; w < layer.weights.size(); ++w)
        sums[w / layer.inputs] += layer.weights[w] * values[w % layer.inputs];
      for (double& sum : sums) sum = 1 / (1 + std::exp(-sum));
      values = sums;
    }
    for (std::size_t o = 0; o < values.size(); ++o)
      worst = std::max(worst, std::abs(values[o] - job.out[row * values.size() + o]));
  }
  return worst;
}

double seconds_per_call(const std::function<void()>& way, int calls) {
  const auto start = std::chrono::steady_clock::now();
  for (int call = 0; call < calls; ++call) way();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

// The best nanoseconds a row of each contender. They take turns, so a busy machine slows all alike.
std::vector<double> race(const Job& job, const std::vector<Ways>& contenders) {
  std::vector<double> best(contenders.size(), INFINITY);
  for (int round = 0; round < 15; ++round) {
    for (std::size_t c = 0; c < contenders.size(); ++c) {
      for (const auto& way : contenders[c]) {
        std::fill_n(job.out, job.rows * job.layers.back().outputs, -1);
        const int calls = static_cast<int>(3e-4 / seconds_per_call(way, 1)) + 1;
        if (round == 0 && !(worst_error(job) < 1e-4)) {
          std::printf("contender %zu is wrong by %g on %s\n", c, worst_error(job), job.shape.data());
          std::exit(1);
        }
        best[c] = std::min(best[c], 1e9 * seconds_per_call(way, calls) / job.rows);
      }
    }
  }
  return best;
}

std::vector<double> time_shape(const Shape& shape, std::size_t rows) {
  fann* peer = fann_create_from_file((NETWORK_FOLDER "/" + std::string(shape.name) + ".net").c_str());
  const std::vector<Layer> layers = layers_of(peer);
  const std::size_t inputs = shape.network->inputs, outputs = shape.network->outputs;
  std::vector<float> in(rows * inputs + 32), out(rows * outputs + 32);
  for (float& value : in) value = 2 * drand48() - 1;
  const auto place = [&](std::vector<float>& buffer) {
    return buffer.data() + -reinterpret_cast<std::uintptr_t>(buffer.data()) % 64 / sizeof(float) +
           (rows % 32 != 0);
  };
  const Job job{shape.name, layers, place(in), place(out), rows};
  const auto ours = [&] { accept_npu_run(shape.network, job.in, job.out, rows); };
  const auto fanns = [&] {
    for (std::size_t row = 0; row < rows; ++row) {
      std::copy_n(fann_run(peer, place(in) + row * inputs), outputs, job.out + row * outputs);
    }
  };
  std::vector<double> times = race(job, {{ours}, eigen_ways(job), xnnpack_ways(job), {fanns}});
  fann_destroy(peer);
  return times;
}

void print_table(std::size_t rows) {
  std::printf("\n%zu rows, ns a row\n%-12s %9s %9s %9s %9s %13s %9s\n", rows, "shape", "Accept", "Eigen",
              "XNNPACK", "FANN", "x best peer", "x FANN");
  double over_best = 1, over_fann = 1;
  for (const Shape& shape : kShapes) {
    const std::vector<double> times = time_shape(shape, rows);
    const double best = *std::min_element(times.begin() + 1, times.end());
    std::string name = shape.name;
    std::ranges::replace(name, '_', '-');
    std::printf("%-12s %9.2f %9.2f %9.2f %9.2f %13.2f %9.1f\n", name.c_str(), times[0], times[1], times[2],
                times[3], best / times[0], times[3] / times[0]);
    over_best *= best / times[0];
    over_fann *= times[3] / times[0];
    if (&shape - kShapes.data() + 1 != kPublishedShapes) continue;
    std::printf("%-52s %13.2f %9.1f\n", "geometric mean of the published shapes",
                std::pow(over_best, 1.0 / kPublishedShapes), std::pow(over_fann, 1.0 / kPublishedShapes));
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 1) print_table(4096), print_table(1);
  for (int i = 1; i < argc; ++i) print_table(std::max(1, std::atoi(argv[i])));
}
