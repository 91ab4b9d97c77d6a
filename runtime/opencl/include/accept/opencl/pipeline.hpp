#pragma once

#include <accept/opencl/queue.hpp>
#include <functional>
#include <memory>

namespace Accept::opencl {

// An array in host memory, of any alignment, with `width` elements for each item of a stream.
template <class Void>
struct HostArray {
  template <class T>
  HostArray(T* data, std::size_t width = 1) : data(data), item_size(width * sizeof(T)) {}

  Void* data;
  std::size_t item_size;
};
using Input = HostArray<const void>;
using Output = HostArray<void>;

// The items of a stream that one worker has on the device.
struct Chunk {
  Queue& queue;
  std::span<const cl::Buffer> inputs;
  std::span<const cl::Buffer> outputs;
  std::size_t worker;
  std::size_t first;
  std::size_t count;
};

// Streams host arrays of any length through a device, a chunk at a time. Each worker has a queue, buffers and
// a thread, so one's transfers overlap another's kernel. It keeps its buffers from call to call.
class Pipeline {
 public:
  struct Settings {
    std::size_t workers = 4;
    bool sync = false;                  // workers take turns, so nothing overlaps
    std::size_t chunk_bytes = 8 << 20;  // over all arrays; less if the device is small
    Timing timing = Timing::kOn;
  };

  explicit Pipeline(const Device& device) : Pipeline(device, Settings()) {}
  Pipeline(const Device& device, const Settings& settings);
  ~Pipeline();

  std::size_t workers() const { return settings_.workers; }

  // For each chunk of the `count` items: copies its inputs in, calls `compute` to launch kernels, and copies
  // its outputs back. Chunk i goes to worker i % workers(). Returns when all are back.
  Times run(const std::vector<Input>& inputs, const std::vector<Output>& outputs, std::size_t count,
            const std::function<void(const Chunk&)>& compute);

 private:
  class Worker;

  std::size_t chunk_items(std::size_t item_size, std::size_t count) const;

  Device device_;
  Settings settings_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace Accept::opencl
