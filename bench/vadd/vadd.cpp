// Adds two vectors on an OpenCL device, from source or from a precompiled binary.
#include <accept/harness.hpp>
#include <accept/opencl.hpp>
#include <algorithm>
#include <cstdio>

#include "vadd.cl.h"

using namespace Accept::opencl;

int main(int argc, char** argv) {
  std::string binary, save, launch = "range";
  Accept::Harness harness("vadd", "c = a + b");
  harness.add_option("binary", "a precompiled program to load, such as an .xclbin", binary);
  harness.add_option("save", "where to write the program's binary", save);
  harness.add_option("launch", "a work-item for each element, or one in all", launch, {"range", "task"});

  return harness.run(argc, argv, [&](const Accept::Options& options) {
    const Device device(options.type, options.device);
    std::printf("on %s\n", device.description().c_str());
    const Program program = binary.empty() ? Program::build(device, vadd_cl) : Program::load(device, binary);
    if (!save.empty()) program.save(save);
    const cl::Kernel vadd = program.kernel("vadd");

    HostVector<int> a(options.size), b(options.size), c(options.size);
    std::generate(a.begin(), a.end(), [i = 0U]() mutable { return ++i % 1000003; });
    std::reverse_copy(a.begin(), a.end(), b.begin());
    std::transform(b.begin(), b.end(), b.begin(), [](int value) { return 3 * value; });

    Pipeline pipeline(device, {.workers = options.workers, .sync = options.sync});
    Times times;
    harness.time([&] {
      times = pipeline.run({a.data(), b.data()}, {c.data()}, c.size(), [&](const Chunk& chunk) {
        const Range range = launch == "task" ? Range(1, 1) : Range(chunk.count, 128);
        chunk.queue.launch(vadd, range, chunk.inputs[0], chunk.inputs[1], chunk.outputs[0],
                           cl_uint(chunk.count));
      });
    });
    std::printf("transfer %.3f ms, kernel %.3f ms\n", 1e3 * times.transfer(), 1e3 * times.kernel);

    harness.verify("c", [&] {
      std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::plus());
      return a == c;
    });
  });
}
