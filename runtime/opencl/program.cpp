#include <accept/opencl/error.hpp>
#include <accept/opencl/program.hpp>
#include <cstring>

#include "cache.hpp"

namespace Accept::opencl {
namespace {

void compile(const Device& device, const cl::Program& program, const std::string& options,
             const std::string& what) {
  const cl_int status = program.build({device.handle()}, options.c_str());
  if (status == CL_SUCCESS) return;
  throw Error(status, "build " + what + " for " + device.description(),
              program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle()));
}

cl::Program from_binary(const Device& device, const std::string& binary, const std::string& options,
                        const std::string& what) {
  cl_int status = CL_SUCCESS;
  cl::Program program(device.context(), {device.handle()}, {{binary.begin(), binary.end()}}, nullptr,
                      &status);
  if (status != CL_SUCCESS) {
    throw Error(status, "load " + what + " on " + device.description(),
                binary.starts_with("xclbin2")
                    ? "An .xclbin runs only on the Xilinx card that it was built for."
                    : "Was it built for this device and driver?");
  }
  compile(device, program, options, what);
  return program;
}

std::string binary_of(const cl::Program& program) {
  const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  return binaries.empty() ? "" : std::string(binaries[0].begin(), binaries[0].end());
}

Error file_error(const std::string& action, const std::string& path) {
  const std::string cause = std::strerror(errno);
  return {CL_INVALID_VALUE, action + " " + path + " (" + cause + ")"};
}

}  // namespace

Program Program::build(const Device& device, const std::string& source, const std::string& options) {
  const CacheEntry entry(device.description() + '\0' + device.info<CL_DEVICE_VERSION>() + '\0' +
                         device.info<CL_DRIVER_VERSION>() + '\0' + options + '\0' + source + '\0');
  // An included file could change without our knowing.
  const bool cached = entry.enabled() && (options + source).find("include") == std::string::npos;
  if (const auto binary = cached ? entry.find() : std::nullopt) {
    try {
      return Program(from_binary(device, *binary, options, "a cached binary"), true);
    } catch (const Error&) {
      // The source is still at hand.
    }
  }
  cl_int status = CL_SUCCESS;
  const cl::Program program(device.context(), source, false, &status);
  check(status, "create a program");
  compile(device, program, options, "the source");
  if (cached) entry.store(binary_of(program));
  return Program(program);
}

Program Program::load(const Device& device, const std::string& path) {
  const auto binary = read_file(path);
  if (!binary) throw file_error("read", path);
  if (binary->empty()) throw Error(CL_INVALID_BINARY, "load " + path, "It is empty, or not a file.");
  return Program(from_binary(device, *binary, "", path));
}

void Program::save(const std::string& path) const {
  const std::string binary = binary_of(handle_);
  if (binary.empty())
    throw Error(CL_INVALID_PROGRAM_EXECUTABLE, "save " + path, "The driver gives no binary.");
  if (!write_file(path, binary)) throw file_error("write", path);
}

cl::Kernel Program::kernel(const std::string& name) const {
  cl_int status = CL_SUCCESS;
  cl::Kernel kernel(handle_, name.c_str(), &status);
  if (status == CL_SUCCESS) return kernel;
  throw Error(status, "find the kernel \"" + name + "\"",
              "The program has: " + handle_.getInfo<CL_PROGRAM_KERNEL_NAMES>());
}

}  // namespace Accept::opencl
