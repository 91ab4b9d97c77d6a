#pragma once

#include <CL/opencl.hpp>
#include <string>

namespace Accept::opencl {

// A device and a context on it. Copies refer to the same two.
class Device {
 public:
  // `type` is cpu, gpu, accelerator or any, which prefers a GPU and then an accelerator. `which` is an index
  // (of one or two digits) among the devices of that type, or part of a device's name, vendor or platform in
  // any case. With no match it throws Error, which lists what there is, or NoDevice.
  explicit Device(const std::string& type = "any", const std::string& which = "");

  const cl::Device& handle() const { return handle_; }
  const cl::Context& context() const { return context_; }

  // cpu, gpu or accelerator.
  const char* type() const;
  bool is_cpu() const { return type() == std::string("cpu"); }

  // Its name, vendor and platform.
  std::string description() const;

  template <cl_device_info kName>
  auto info() const {
    return handle_.getInfo<kName>();
  }

 private:
  cl::Device handle_;
  cl::Context context_;
};

}  // namespace Accept::opencl
