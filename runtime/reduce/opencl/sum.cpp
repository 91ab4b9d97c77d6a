#include <accept/opencl/sum.hpp>
#include <algorithm>

#include "sum.cl.h"

namespace Accept::opencl {
namespace {

std::string type_options(const SumKernel::Element& element) {
  if (element.is_real)
    return std::string("-w -DTOTAL=double -DLANE=double -DELEMENT=") +
           (element.size == 4 ? "float" : "double");
  constexpr const char* kIntegers[] = {"char", "short", "int", "long"};
  return std::string("-w -DTOTAL=ulong -DLANE=") + (element.size <= 2 ? "int" : "ulong") +
         " -DELEMENT=" + (element.is_signed ? "" : "u") + kIntegers[std::countr_zero(element.size)];
}

}  // namespace

SumKernel::SumKernel(const Device& device, Element element) : device_(device), element_(element) {
  if (element.is_real && device.info<CL_DEVICE_DOUBLE_FP_CONFIG>() == 0) {
    throw Error(CL_INVALID_DEVICE, "sum real numbers on " + device.description(),
                "It lacks doubles (cl_khr_fp64).");
  }
  // A CPU's core is fastest reading straight ahead. Elsewhere, neighbouring items read neighbouring 16 bytes.
  const bool cpu = device.is_cpu();
  const std::size_t width = cpu ? 16 : 16 / element.size;
  const std::size_t steps = cpu ? 256 : 4;
  group_ = cpu ? 1 : std::bit_floor(std::min<std::size_t>(256, device.info<CL_DEVICE_MAX_WORK_GROUP_SIZE>()));
  max_groups_ = 8 * std::size_t{device.info<CL_DEVICE_MAX_COMPUTE_UNITS>()};
  block_ = group_ * steps * width;
  const std::string options = type_options(element) + " -DWIDTH=" + std::to_string(width) +
                              " -DSTEPS=" + std::to_string(steps) + " -DGROUP=" + std::to_string(group_);
  kernel_ = Program::build(device, sum_cl, options).kernel("sum");
}

std::uint64_t SumKernel::run(Queue& queue, const cl::Buffer& values, std::size_t count) {
  reserve_partials(1);
  return run(queue, values, count, partials_[0]);
}

std::uint64_t SumKernel::run(Pipeline& pipeline, const Input& values, std::size_t count, Times* times) {
  reserve_partials(pipeline.workers());
  std::vector<std::uint64_t> totals(pipeline.workers());
  const Times taken = pipeline.run({values}, {}, count, [&](const Chunk& chunk) {
    std::uint64_t& total = totals[chunk.worker];
    total = add({{total, run(chunk.queue, chunk.inputs[0], chunk.count, partials_[chunk.worker])}});
  });
  if (times) *times = taken;
  return add(totals);
}

// The result is wanted on the host, so the last step costs less there than in a second launch.
std::uint64_t SumKernel::run(Queue& queue, const cl::Buffer& values, std::size_t count,
                             const Partials& partials) const {
  const std::span totals(static_cast<std::uint64_t*>(partials.on_host.get()),
                         std::min(max_groups_, (count + block_ - 1) / block_));
  queue.launch(kernel_, {totals.size() * group_, group_}, values, cl_ulong{count}, partials.on_device);
  queue.read_bytes(partials.on_device, totals.data(), totals.size_bytes());
  queue.wait();
  return add(totals);
}

std::uint64_t SumKernel::add(std::span<const std::uint64_t> totals) const {
  std::uint64_t integer = 0;
  double real = 0;
  for (const std::uint64_t total : totals) {
    integer += total;
    if (element_.is_real) real += std::bit_cast<double>(total);
  }
  return element_.is_real ? std::bit_cast<std::uint64_t>(real) : integer;
}

void SumKernel::reserve_partials(std::size_t workers) {
  const std::size_t size = max_groups_ * sizeof(std::uint64_t);
  while (partials_.size() < workers) partials_.push_back({allocate(device_, size, 1), pin(device_, size)});
}

}  // namespace Accept::opencl
