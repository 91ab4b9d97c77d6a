// The reduction on an OpenCL device: of data that is already there, and streamed from host memory.
#include <accept/opencl/sum.hpp>
#include <cstdio>

#include "samples.hpp"

using namespace Accept::opencl;

int main(int argc, char** argv) {
  Accept::Harness harness("reduction_opencl", "sums on an OpenCL device");
  Elements elements(harness);
  return harness.run(argc, argv, [&](const Accept::Options& options) {
    const Device device(options.type, options.device);
    Queue queue(device);
    Pipeline pipeline(device, {.workers = options.workers, .sync = options.sync});
    std::printf("on %s, in ms\n", device.description().c_str());
    std::printf("%-7s %10s %10s %10s %10s\n", "element", "streamed", "transfers", "kernels", "resident");

    elements.for_each([&]<class T>(const std::string& name, T) {
      const Samples<T> samples(options.size);
      Summer<T> sum(device);
      Accept::Sum<T> result{};
      Times times;
      const double streamed = harness.time([&] { result = sum(pipeline, samples.values, &times); });
      harness.verify(name + ", streamed", [&] { return samples.agrees(result); });
      std::printf("%-7s %10.3f %10.3f %10.3f", name.c_str(), 1e3 * streamed, 1e3 * times.transfer(),
                  1e3 * times.kernel);

      if (options.size > device.info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() / sizeof(T)) {
        std::puts("  too large");
        return;
      }
      const Buffer<T> values(device, options.size);
      queue.write(values, samples.values);
      queue.wait();
      std::printf(" %10.3f\n", 1e3 * harness.time([&] { result = sum(queue, values); }));
      harness.verify(name + ", resident", [&] { return samples.agrees(result); });
    });
  });
}
