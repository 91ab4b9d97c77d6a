#pragma once

#include <errno.h>

namespace Accept::zynq {

// Turns an error's number, or 0, into what most of POSIX's functions return.
inline int with_errno(int error) {
  if (error) errno = error;
  return error ? -1 : 0;
}

}  // namespace Accept::zynq
