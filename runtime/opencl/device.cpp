#include <accept/opencl/device.hpp>
#include <accept/opencl/error.hpp>
#include <algorithm>
#include <array>
#include <cstring>

namespace Accept::opencl {
namespace {

// In order of preference.
constexpr std::array<const char*, 3> kTypes = {"gpu", "accelerator", "cpu"};

const char* type_of(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  return kTypes[type & CL_DEVICE_TYPE_GPU ? 0 : type & CL_DEVICE_TYPE_CPU ? 2 : 1];
}

std::string describe(const cl::Device& device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  return device.getInfo<CL_DEVICE_NAME>() + " (" + device.getInfo<CL_DEVICE_VENDOR>() + ", " +
         platform.getInfo<CL_PLATFORM_NAME>() + ")";
}

// A platform that fails to answer has no devices, and does not hide those of the others.
std::vector<cl::Device> devices_of_type(const std::string& type) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> found;
  for (const std::string wanted : kTypes) {
    if (type != wanted && type != "any") continue;
    for (const cl::Platform& platform : platforms) {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      std::copy_if(devices.begin(), devices.end(), std::back_inserter(found),
                   [&](const cl::Device& device) { return type_of(device) == wanted; });
    }
  }
  return found;
}

std::string list_devices() {
  std::string list = "The devices are:";
  for (const std::string type : kTypes) {
    unsigned index = 0;
    for (const cl::Device& device : devices_of_type(type)) {
      list += "\n  " + type + " " + std::to_string(index++) + ": " + describe(device);
    }
  }
  return list;
}

cl::Device choose(const std::string& type, const std::string& which) {
  if (type != "any" && std::find(kTypes.begin(), kTypes.end(), type) == kTypes.end()) {
    throw Error(CL_INVALID_DEVICE_TYPE, "use the device type \"" + type + "\"",
                "Give cpu, gpu, accelerator or any.");
  }
  const std::vector<cl::Device> devices = devices_of_type(type);
  const bool is_index =
      !which.empty() && which.size() <= 2 && which.find_first_not_of("0123456789") == which.npos;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (is_index ? i == std::stoul(which)
                 : strcasestr(describe(devices[i]).c_str(), which.c_str()) != nullptr) {
      return devices[i];
    }
  }
  if (devices_of_type("any").empty()) throw NoDevice();
  throw Error(CL_DEVICE_NOT_FOUND,
              "find a device of type " + type + (which.empty() ? "" : " that is \"" + which + "\""),
              list_devices());
}

}  // namespace

Device::Device(const std::string& type, const std::string& which) : handle_(choose(type, which)) {
  cl_int status = CL_SUCCESS;
  context_ = cl::Context(handle_, nullptr, nullptr, nullptr, &status);
  check(status, "open " + description());
}

const char* Device::type() const { return type_of(handle_); }

std::string Device::description() const { return describe(handle_); }

}  // namespace Accept::opencl
