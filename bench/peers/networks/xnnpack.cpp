#include <xnnpack.h>

#include <cmath>
#include <memory>

#include "peers.hpp"

namespace {

// Takes `block` rows at a time through all layers, so that the values between them stay in the cache.
class Pipeline {
 public:
  Pipeline(const Job& job, std::size_t block) : job_(job), block_(block) {
    xnn_initialize(nullptr);
    for (const Layer& layer : job.layers) {
      xnn_operator_t product = nullptr, sigmoid = nullptr;
      xnn_create_fully_connected_nc_f32(layer.inputs, layer.outputs, layer.inputs, layer.outputs,
                                        layer.weights.data(), layer.biases.data(), -INFINITY, INFINITY, 0,
                                        &product);
      xnn_create_sigmoid_nc_f32(layer.outputs, layer.outputs, layer.outputs, 0, &sigmoid);
      operators_.emplace_back(product, xnn_delete_operator);
      operators_.emplace_back(sigmoid, xnn_delete_operator);
      values_.emplace_back(block * layer.outputs + XNN_EXTRA_BYTES);
    }
    set_up(0);
  }

  void run() {
    for (std::size_t first = 0; first < job_.rows; first += block_) {
      if (block_ < job_.rows) set_up(first);
      for (const auto& step : operators_) xnn_run_operator(step.get(), nullptr);
    }
  }

 private:
  void set_up(std::size_t first) {
    const std::size_t rows = std::min(block_, job_.rows - first);
    const float* in = job_.in + first * job_.layers.front().inputs;
    for (std::size_t l = 0; l < values_.size(); ++l) {
      float* sums = values_[l].data();
      float* out = l + 1 < values_.size() ? sums : job_.out + first * job_.layers.back().outputs;
      xnn_setup_fully_connected_nc_f32(operators_[2 * l].get(), rows, in, sums, nullptr);
      xnn_setup_sigmoid_nc_f32(operators_[2 * l + 1].get(), rows, sums, out, nullptr);
      in = out;
    }
  }

  Job job_;
  std::size_t block_;
  std::vector<std::shared_ptr<xnn_operator>> operators_;
  std::vector<std::vector<float>> values_;
};

}  // namespace

Ways xnnpack_ways(const Job& job) {
  Ways ways;
  for (const std::size_t block : {job.rows, std::size_t{120}, std::size_t{480}}) {
    if (block <= job.rows)
      ways.emplace_back([pipeline = std::make_shared<Pipeline>(job, block)] { pipeline->run(); });
  }
  return ways;
}
