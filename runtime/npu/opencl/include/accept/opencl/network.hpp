// A network on an OpenCL device, for programs that choose the device or keep their rows on it.
#pragma once

#include <accept/npu.h>

#include <accept/opencl.hpp>

namespace Accept::opencl {

// All layers are one kernel, compiled for this network's shape and weights.
class Network {
 public:
  Network(const Device& device, const accept_network& network);

  // Queues the first `rows` rows of two buffers, which stay on the device.
  void run(Queue& queue, const Buffer<float>& in, const Buffer<float>& out, std::size_t rows) const;

  // Streams rows from host memory and back.
  Times run(Pipeline& pipeline, const float* in, float* out, std::size_t rows) const;

 private:
  void launch(Queue& queue, const cl::Buffer& in, const cl::Buffer& out, std::size_t rows) const;

  accept_network network_;
  std::size_t group_;
  std::size_t tile_rows_;
  cl::Buffer weights_;
  cl::Kernel kernel_;
};

}  // namespace Accept::opencl
