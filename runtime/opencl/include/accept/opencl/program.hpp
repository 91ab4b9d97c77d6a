#pragma once

#include <accept/opencl/device.hpp>
#include <string>

namespace Accept::opencl {

// Built code for one device. A failure throws Error, with the build log if there is one.
class Program {
 public:
  // Compiles OpenCL C, or takes the binary of an earlier build from the cache: the folder ACCEPT_OPENCL_CACHE
  // (empty for none), else accept/opencl in the user's cache folder.
  static Program build(const Device& device, const std::string& source, const std::string& options = "");

  // Loads a precompiled binary, such as a Xilinx .xclbin, an Intel .aocx or what save() wrote.
  static Program load(const Device& device, const std::string& path);

  void save(const std::string& path) const;
  cl::Kernel kernel(const std::string& name) const;

  bool from_cache() const { return from_cache_; }
  const cl::Program& handle() const { return handle_; }

 private:
  explicit Program(cl::Program handle, bool from_cache = false)
      : handle_(std::move(handle)), from_cache_(from_cache) {}

  cl::Program handle_;
  bool from_cache_;
};

}  // namespace Accept::opencl
