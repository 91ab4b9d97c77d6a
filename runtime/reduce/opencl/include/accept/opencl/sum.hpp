// The reduction on an OpenCL device.
#pragma once

#include <accept/opencl.hpp>
#include <accept/summable.hpp>
#include <bit>

namespace Accept::opencl {

// What Summer does for any type. A total is the 64 bits of an integer or a double.
class SumKernel {
 public:
  struct Element {
    std::size_t size;
    bool is_real;
    bool is_signed;
  };

  SumKernel(const Device& device, Element element);
  std::uint64_t run(Queue& queue, const cl::Buffer& values, std::size_t count);
  std::uint64_t run(Pipeline& pipeline, const Input& values, std::size_t count, Times* times);

 private:
  struct Partials {
    cl::Buffer on_device;
    Pinned on_host;
  };

  std::uint64_t run(Queue& queue, const cl::Buffer& values, std::size_t count,
                    const Partials& partials) const;
  std::uint64_t add(std::span<const std::uint64_t> totals) const;
  void reserve_partials(std::size_t workers);

  Device device_;
  Element element_;
  std::size_t group_;
  std::size_t block_;
  std::size_t max_groups_;
  cl::Kernel kernel_;
  std::vector<Partials> partials_;  // one for each worker
};

// Integers are summed in 64 bits and real numbers in double, which the device must have. The result is the
// same on every run. One thread at a time uses a Summer.
template <Summable T>
class Summer {
 public:
  explicit Summer(const Device& device)
      : kernel_(device, {sizeof(T), std::is_floating_point_v<T>, std::is_signed_v<T>}) {}

  // Sums values that are on the device, after the commands already in the queue.
  Sum<T> operator()(Queue& queue, const Buffer<T>& values) {
    return std::bit_cast<Sum<T>>(kernel_.run(queue, values, values.size()));
  }

  // Streams values from host memory.
  Sum<T> operator()(Pipeline& pipeline, std::span<const T> values, Times* times = nullptr) {
    return std::bit_cast<Sum<T>>(kernel_.run(pipeline, values.data(), values.size(), times));
  }

 private:
  SumKernel kernel_;
};

}  // namespace Accept::opencl
