#pragma once

#include <accept/opencl.hpp>

#include "support/catch.hpp"
#include "support/project.hpp"

namespace Accept::tests {

// The best device here. With none, the test is skipped.
inline const opencl::Device& device() {
  try {
    static const auto* const found = new opencl::Device;
    return *found;
  } catch (const opencl::NoDevice& error) {
    skip(error.what());
  }
}

}  // namespace Accept::tests
