#pragma once

#include <accept/opencl/device.hpp>
#include <memory>
#include <new>
#include <vector>

namespace Accept::opencl {

// Drivers can use memory in place, or reach it by DMA, only if it starts on a page.
template <class T>
struct PageAllocator {
  using value_type = T;
  static constexpr std::align_val_t kPage{4096};

  PageAllocator() = default;
  template <class Other>
  explicit PageAllocator(const PageAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kPage)); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, kPage); }
  bool operator==(const PageAllocator&) const = default;
};

template <class T>
using HostVector = std::vector<T, PageAllocator<T>>;

// Unlike cl::Buffer's constructor, this allows a size of 0, and explains one that is too large.
cl::Buffer allocate(const Device& device, std::size_t count, std::size_t element_size, cl_mem_flags flags = 0,
                    void* host = nullptr);

// Host memory that the driver has locked. A card copies it several times faster than any other.
using Pinned = std::shared_ptr<void>;
Pinned pin(const Device& device, std::size_t size);

// An array that stays on the device until it is destroyed. Copies refer to the same array.
template <class T>
class Buffer : public cl::Buffer {
 public:
  Buffer(const Device& device, std::size_t size)
      : cl::Buffer(allocate(device, size, sizeof(T))), size_(size) {}

  // A host-pointer buffer: the device works on `host` itself, or on a copy that Queue::to_device and
  // Queue::to_host keep in step. The vector must keep its place for as long as the buffer lives.
  Buffer(const Device& device, HostVector<T>& host)
      : cl::Buffer(allocate(device, host.size(), sizeof(T), CL_MEM_USE_HOST_PTR, host.data())),
        size_(host.size()),
        host_(host.data()) {}

  std::size_t size() const { return size_; }
  T* host() const { return host_; }

 private:
  std::size_t size_;
  T* host_ = nullptr;
};

}  // namespace Accept::opencl
