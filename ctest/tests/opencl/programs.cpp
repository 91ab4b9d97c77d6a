// The benchmarks, run as a user runs them.
#include "opencl/device.hpp"

using namespace Accept::tests;

namespace {

std::string benchmark(const char* path) {
  const auto program = build_folder() / "bench" / path;
  if (!exists(program)) skip("the benchmarks are not built");
  return program;
}

}  // namespace

TEST_CASE("vadd runs from source, and from a binary and a device name", "[programs]") {
  const std::string vadd = benchmark("vadd/vadd"), binary = fresh_folder("vadd") / "vadd.bin";
  REQUIRE_RUNS(run({{vadd, "-v", "-s1000003", "-w3", "--save", binary}}));
  const Ran ran = run(
      {{vadd, "-vx", "-s33", "--launch=task", "--binary", binary, "-d", device().info<CL_DEVICE_NAME>()}});
  CHECK(ran.status == 0);
  CHECK_THAT(ran.output, Contains("PASSED"));
  CHECK(run({{vadd, "-d", "no such card"}}).status == 1);
}

TEST_CASE("with no device a benchmark is skipped, with the reason", "[programs]") {
  const std::string nowhere = fresh_folder("no vendors");
  const Ran ran = run({.arguments = {benchmark("vadd/vadd")},
                       .environment = {"OCL_ICD_VENDORS=" + nowhere, "OCL_ICD_FILENAMES=" + nowhere}});
  CHECK(ran.status == 77);
  CHECK_THAT(ran.output, Contains("SKIPPED: OpenCL finds no device"));
}

TEST_CASE("an input larger than the device's memory is streamed", "[programs]") {
  if (!Accept::is_installed("oclgrind")) skip("oclgrind is not installed");
  const auto small_device = [](const char* path, std::vector<std::string> options) {
    options.insert(options.begin(), {"oclgrind", "--data-races", "--global-mem-size", "262144",
                                     benchmark(path), "-v", "-r1", "--warmup=0", "-s100003"});
    const Ran ran = run({options});
    CHECK_THAT(ran.output, Contains("PASSED") && !Contains("Invalid") && !Contains("race"));
    return ran.output;
  };
  small_device("vadd/vadd", {});
  CHECK_THAT(small_device("reduction/reduction_opencl", {"--element=double"}), Contains("too large"));
}
