// The repository's own benchmarks, as the zynq preset builds them.
#include "bench.hpp"
#include "results/owned_files.hpp"

namespace Accept::tests {
namespace {

// For each test, all that should be the same on any rig.
std::map<std::string, std::string> run_npu_tests(const Words& options, const Words& environment) {
  const fs::path build = source_folder() / "build/zynq";
  fs::remove_all(build / "results");
  Words command{"ctest", "-L", "npu", "-j2", "--output-on-failure"};
  command.insert(command.end(), options.begin(), options.end());
  REQUIRE_RUNS(run({command, build, environment}));

  std::map<std::string, std::string> outputs;
  for (const fs::path& path :
       std::vector<fs::path>(fs::recursive_directory_iterator(build / "results"), {})) {
    if (!fs::is_regular_file(path) || path.filename() == kRecordFile) continue;
    const std::string name = path.lexically_relative(build);
    if (path.filename() == kResultFile) {
      const Result result = load_result(path.parent_path());
      CHECK(result.board.starts_with(environment.empty() ? "qemu" : "lab"));
      outputs[name] = std::string(name_of(result.status)) + ' ' + std::to_string(result.error.value_or(0));
    } else {
      outputs[name] = hash_of(read_file(path));
    }
  }
  return outputs;
}

TEST_CASE("`ctest -L npu` gives the emulator's outputs and times through xmd, through xsdb and over ssh",
          "[npu]") {
  if (!fs::exists(source_folder() / "build/zynq/build.ninja"))
    REQUIRE_RUNS(run({{"cmake", "--preset", "zynq"}, source_folder()}));
  const std::map<std::string, std::string> plain = run_npu_tests({}, {});
  REQUIRE(plain.contains("results/sobel.cpu/result.json"));
  for (const lab::LabOptions& options :
       {lab::LabOptions{.loader = "xmd", .boards = 2}, lab::LabOptions{.loader = "xsdb", .boards = 2},
        lab::LabOptions{.loader = "xmd", .boards = 2, .ssh = true}}) {
    INFO(options.loader << (options.ssh ? " over ssh" : ""));
    const Bench bench(options);
    CHECK(run_npu_tests({"-FA", "accept.built"}, bench.environment()) == plain);
    CHECK(eventually([&] { return bench.processes().empty(); }));
  }
}

}  // namespace
}  // namespace Accept::tests
