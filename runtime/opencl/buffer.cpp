#include <accept/opencl/buffer.hpp>
#include <accept/opencl/error.hpp>

namespace Accept::opencl {

cl::Buffer allocate(const Device& device, std::size_t count, std::size_t element_size, cl_mem_flags flags,
                    void* host) {
  if (count == 0) return allocate(device, 1, element_size);
  const std::string action =
      "allocate " + std::to_string(count) + " elements of " + std::to_string(element_size) + " bytes";
  if (const cl_ulong limit = device.info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(); count > limit / element_size) {
    throw Error(CL_INVALID_BUFFER_SIZE, action,
                "A buffer on this device holds " + std::to_string(limit) +
                    " bytes at most. A Pipeline streams more.");
  }
  cl_int status = CL_SUCCESS;
  cl::Buffer buffer(device.context(), CL_MEM_READ_WRITE | flags, count * element_size, host, &status);
  check(status, action);
  return buffer;
}

Pinned pin(const Device& device, std::size_t size) {
  const cl::Buffer buffer = allocate(device, size, 1, CL_MEM_ALLOC_HOST_PTR);
  cl_int status = CL_SUCCESS;
  void* const memory =
      cl::CommandQueue(device.context(), device.handle())
          .enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, nullptr, nullptr, &status);
  check(status, "pin host memory");
  return {memory, [device, buffer](void* mapped) {
            const cl::CommandQueue queue(device.context(), device.handle());
            queue.enqueueUnmapMemObject(buffer, mapped);
            queue.finish();
          }};
}

}  // namespace Accept::opencl
