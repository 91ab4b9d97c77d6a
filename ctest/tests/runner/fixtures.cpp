// What CTest's fixtures promise: stale programs are rebuilt, and nothing outlives CTest.
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "support/catch.hpp"
#include "support/project.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

bool runs_a(const std::string& marker, std::string_view program) {
  return std::ranges::any_of(processes_with(marker), [&](int pid) {
    std::error_code gone;
    return fs::read_symlink(fmt::format("/proc/{}/exe", pid), gone).filename().native().starts_with(program);
  });
}

// Only CTest itself is killed, and it gets no chance to clean up.
void kill_ctest_when(const Project& project, const std::function<void(const std::string& marker)>& wait) {
  const std::string marker = fmt::format("ACCEPT_TEST_MARKER={}", getpid());
  Process ctest({{"ctest", "-j2"}, project.binary, {marker}});
  wait(marker);
  ctest.signal(SIGKILL);
  ctest.wait(after(30));
  CHECK(eventually([&] { return processes_with(marker).empty(); }));
}

}  // namespace

TEST_CASE("CTest builds what is stale, keeps every log, and leaves nothing running", "[fixtures]") {
  const std::string platform = GENERATE("host", "zynq");
  const Project project("fixtures", platform);
  project.write_lists(R"(
    accept_add_benchmark(first SOURCES main.c)
    accept_add_benchmark(hang SOURCES main.c ARGS forever TIMEOUT 600)
    accept_run_on_zynq(first)
    accept_run_on_zynq(hang))");
  const auto write_main = [&](std::string_view word) {
    project.write(
        "main.c",
        fmt::format(
            "#include <stdio.h>\nint main(int n, char** v) {{ puts(\"{}\"); while (n > 1) continue; }}",
            word));
  };
  REQUIRE_RUNS((write_main(""), project.configure()));

  const std::string marker = fmt::format("ACCEPT_TEST_MARKER={}", getpid());
  for (const std::string word : {"old", "new"}) {
    write_main(word);
    REQUIRE_RUNS(project.ctest({"-R", "first"}, {marker}));
    CHECK(project.console("first") == word + "\n");
    CHECK(processes_with(marker).empty());
  }
  if (platform == "zynq") {
    const std::vector<fs::path> logs(fs::directory_iterator(project.binary / "logs"), {});
    CHECK(logs.size() == 2);
    CHECK(Pattern("^minicom(_[0-9]{2}){6}_first.txt$").found_in(logs.at(0).filename().native()));
  }

  kill_ctest_when(project, [&](const std::string& marker) {
    REQUIRE(eventually([&] { return runs_a(marker, platform == "zynq" ? "qemu" : "hang"); }));
  });
  std::mt19937 random(5);
  for (int round = 0; round < 8; ++round) {
    kill_ctest_when(project, [&](const std::string&) {
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 400));
    });
  }

  // A compiler that waits for ever on a pipe shows that the build is ended too.
  REQUIRE_RUNS(run({{"mkfifo", "never.h"}, project.source}));
  project.write("main.c", "#include \"never.h\"");
  kill_ctest_when(project, [&](const std::string& marker) {
    REQUIRE(eventually([&] { return runs_a(marker, "cc1"); }));
  });
}

TEST_CASE("a 50 MiB input goes in and a 1 MiB output comes back", "[fixtures]") {
  const Project project("large", "zynq");
  project.copy("large");
  std::string input(50 << 20, '\0');
  std::mt19937 random(6);
  for (std::size_t at = 0; at < input.size(); at += 50) input[at] = static_cast<char>(random());
  project.write("input.bin", input);
  REQUIRE_RUNS(project.configure());
  REQUIRE_RUNS(project.ctest());

  std::string expected;
  for (std::size_t at = 0; at < input.size(); at += 50) expected += input[at];
  CHECK((read_file(project.binary / "results/sample/files/output.bin") == expected));
  fs::remove(project.source / "input.bin");
  CHECK_THAT(project.ctest().output, Contains("input.bin does not exist"));
}
