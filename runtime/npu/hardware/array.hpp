#pragma once

#include <accept/runtime.h>

#include <cstdlib>
#include <memory>

namespace Accept::hardware {

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

// Plain data on the C heap: `new` would cost a C program libstdc++.
template <typename T>
using Array = std::unique_ptr<T[], Free>;

template <typename T>
Array<T> zeroed_array(size_t count) {
  void* memory = std::calloc(count, sizeof(T));
  if (memory == nullptr) accept_fail("The NPU's back end ran out of memory.");
  return Array<T>(static_cast<T*>(memory));
}

}  // namespace Accept::hardware
