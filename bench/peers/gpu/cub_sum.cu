// CUB's sum, for compare.py to load. With no room given, it returns how much it needs.
#include <cub/device/device_reduce.cuh>

extern "C" std::size_t cub_sum(void* room, std::size_t size, const float* values, float* total, int count) {
  return cub::DeviceReduce::Sum(room, size, values, total, count) == cudaSuccess ? size : 0;
}

// The same, until the result is on the host.
extern "C" float cub_sum_to_host(void* room, std::size_t size, const float* values, float* total, int count) {
  float result = NAN;
  if (cub_sum(room, size, values, total, count))
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}
