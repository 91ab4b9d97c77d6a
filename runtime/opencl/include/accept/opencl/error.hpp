#pragma once

#include <CL/cl.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace Accept::opencl {

// Such as "CL_INVALID_VALUE".
std::string error_name(cl_int code);

// Reads "cannot <action>: <the code's name>", and then any detail.
class Error : public std::runtime_error {
 public:
  Error(cl_int code, std::string_view action, const std::string& detail = "");
  cl_int code() const { return code_; }

 private:
  cl_int code_;
};

// The machine has no OpenCL device at all. A test takes this as a reason to be skipped.
class NoDevice : public std::system_error {
 public:
  NoDevice();
};

// Throws Error unless `code` is CL_SUCCESS.
inline void check(cl_int code, std::string_view action) {
  if (code != CL_SUCCESS) throw Error(code, action);
}

}  // namespace Accept::opencl
