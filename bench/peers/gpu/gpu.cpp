// Accept's side of compare.py: times and checks the sum or a network, and prints a line of JSON for each
// size.
#include <accept/npu_backend.h>

#include <accept/opencl/network.hpp>
#include <accept/opencl/sum.hpp>
#include <accept/reduce.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <numeric>
#include <random>
#include <sstream>

#include "../../reduction/samples.hpp"

namespace {

using namespace Accept::opencl;

std::vector<std::size_t> numbers_in(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '-' || c == ','; }, ' ');
  std::istringstream words(text);
  return {std::istream_iterator<std::size_t>(words), {}};
}

// Sigmoid layers with random weights.
class RandomNetwork {
 public:
  explicit RandomNetwork(const std::vector<std::size_t>& widths) {
    if (widths.size() < 2 || std::count(widths.begin(), widths.end(), 0)) {
      throw std::invalid_argument("--shape needs two or more widths, such as 2-8-2");
    }
    std::mt19937 random(1);
    for (std::size_t i = 1; i < widths.size(); ++i) {
      std::vector<float>& values = values_.emplace_back((widths[i - 1] + 1) * widths[i]);
      for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(random);
      layers_.push_back(
          {widths[i - 1], widths[i], ACCEPT_SIGMOID, values.data() + widths[i], values.data(), nullptr});
    }
    mlp_ = {"random", widths.front(), widths.back(), layers_.size(), layers_.data(), nullptr, nullptr};
  }

  accept_network network() const { return {mlp_.inputs, mlp_.outputs, &mlp_}; }

  // Against double precision, over the first and last 1024 rows and a spread of 16384 between. NaN is kept.
  double worst_error(const float* in, const float* out, std::size_t rows) const {
    double worst = 0;
    for (std::size_t row = 0; row < rows;
         row += row < 1024 || row + 2048 + rows / 16384 > rows ? 1 : rows / 16384 | 1) {
      std::vector<double> x(in + row * mlp_.inputs, in + (row + 1) * mlp_.inputs);
      for (const accept_layer& layer : layers_) {
        std::vector<double> y(layer.outputs);
        for (std::size_t o = 0; o < y.size(); ++o) {
          const double sum =
              std::inner_product(x.begin(), x.end(), layer.weights + o * x.size(), double{layer.biases[o]});
          y[o] = 1 / (1 + std::exp(-sum));
        }
        x = y;
      }
      for (std::size_t o = 0; o < x.size(); ++o) {
        const double error = std::abs(x[o] - out[row * x.size() + o]);
        if (error > worst || std::isnan(error)) worst = error;
      }
    }
    return worst;
  }

 private:
  std::vector<std::vector<float>> values_;
  std::vector<accept_layer> layers_;
  accept_mlp mlp_{};
};

struct Bench {
  Accept::Harness& harness;
  Device device;
  Queue queue;
  Pipeline pipeline;

  // A call is timed on the host, until its result can be used. The kernel's time is the median of its events.
  void report(std::size_t size, const std::function<void(Queue&)>& resident,
              const std::function<void()>& streamed, const std::function<double()>& error) {
    queue.wait();
    const double call = harness.time([&] {
      resident(queue);
      queue.wait();
    });
    Queue timed(device);
    std::vector<double> kernels;
    harness.time([&] {
      resident(timed);
      kernels.push_back(timed.finish().kernel);
    });
    std::sort(kernels.begin(), kernels.end());
    const double from_host = harness.time(streamed);
    std::printf(R"({"size": %zu, "call": %.9f, "kernel": %.9f, "from_host": %.9f, "error": "%.1e"})"
                "\n",
                size, call, kernels[kernels.size() / 2], from_host, error());
  }

  void sum(const std::vector<std::size_t>& sizes) {
    Summer<float> summer(device);
    for (const std::size_t size : sizes) {
      const Samples<float> samples(size);
      const Buffer<float> values(device, size);
      queue.write(values, samples.values);
      double resident = 0, streamed = 0;
      report(
          size, [&](Queue& on) { resident = summer(on, values); },
          [&] { streamed = summer(pipeline, samples.values); },
          [&] { return 1e-6 * std::abs(resident - samples.expected) / samples.tolerance; });
      // Data that starts on the host need not go to the device at all.
      double on_cpu = 0;
      std::printf("Accept::sum of %zu on the CPU: %.4f ms\n", size,
                  1e3 * harness.time([&] { on_cpu = Accept::sum(samples.values); }));
      harness.verify("sum", [&] {
        return samples.agrees(resident) && samples.agrees(streamed) && samples.agrees(on_cpu);
      });
    }
  }

  void network(const std::vector<std::size_t>& widths, const std::vector<std::size_t>& sizes) {
    const RandomNetwork random(widths);
    const Network network(device, random.network());
    for (const std::size_t rows : sizes) {
      const std::vector<float> in = Samples<float>(rows * widths.front()).values;
      std::vector<float> resident(rows * widths.back(), NAN), streamed = resident;
      const Buffer<float> device_in(device, in.size()), device_out(device, resident.size());
      queue.write(device_in, in);
      queue.write(device_out, resident);
      double error = 0;
      report(
          rows, [&](Queue& on) { network.run(on, device_in, device_out, rows); },
          [&] { network.run(pipeline, in.data(), streamed.data(), rows); },
          [&] {
            queue.read(device_out, resident);
            queue.wait();
            return error = random.worst_error(in.data(), resident.data(), rows);
          });
      harness.verify("network", [&] { return error <= 1e-4 && resident == streamed; });
    }
  }
};

}  // namespace

int main(int argc, char** argv) {
  Accept::Harness harness("peers_gpu", "the OpenCL kernels, for compare.py",
                          {.reps = 21, .warmup = 3, .workers = 4});
  std::string shape, sizes;
  harness.add_option("shape", "a network's widths, such as 2-8-2; without it, a sum of floats", shape);
  harness.add_option("sizes", "several sizes in place of --size, such as 1,1000", sizes);
  return harness.run(argc, argv, [&](const Accept::Options& options) {
    const Device device(options.type, options.device);
    std::printf("on %s\n", device.description().c_str());
    Bench bench{harness, device, Queue(device, Timing::kOff),
                Pipeline(device, {.workers = options.workers, .sync = options.sync, .timing = Timing::kOff})};
    const std::vector<std::size_t> counts = sizes.empty() ? std::vector{options.size} : numbers_in(sizes);
    shape.empty() ? bench.sum(counts) : bench.network(numbers_in(shape), counts);
  });
}
