// A platform is added by adding files. Here a stand-in for a small chip joins a copy of the package.
#include <fmt/format.h>

#include <random>

#include "core/wire.hpp"
#include "host/handover.hpp"
#include "support/catch.hpp"
#include "support/project.hpp"
#include "support/text.hpp"
#include "zynq/block.hpp"

using namespace Accept;
using namespace Accept::tests;

static_assert(handover::kDataAddress == block::kDataAddress);

namespace {

// Its programs can be configured, and not linked. Returns the options that choose it.
std::vector<std::string> add_small_platform(const Project& project) {
  const fs::path copy = project.source / "prefix [copy]", package = copy / "share/accept";
  fs::create_directories(package);
  fs::copy(prefix() / "share/accept", package, fs::copy_options::recursive);
  fs::create_directory_symlink(prefix() / "bin", copy / "bin");
  project.write(package / "toolchains/small.cmake",
                "set(CMAKE_SYSTEM_NAME Generic)\nset(ACCEPT_PLATFORM small)");
  project.write(package / "runtime/small/platform.cmake", R"(
    _accept_declare_platform("the small chip" BARE_METAL BUILDS_ONLY_TESTS
      LACKS INPUTS DATA STDIN OUTPUT Accept::harness Accept::npu CXX))");
  project.write(package / "cmake/accept_run_on_small.cmake", R"(
    function(accept_run_on_small target)
      _accept_parse_arguments(1 ${ARGC} "BOARD" "")
      _accept_run_on(small "${target}")
    endfunction())");
  return {"--toolchain=" + (package / "toolchains/small.cmake").native(),
          "-DAccept_DIR=" + (package / "cmake").native()};
}

// CMake wraps its messages.
std::string unwrapped(const Ran& ran) { return replace_all(replace_all(ran.output, "\n  ", " "), "  ", " "); }

}  // namespace

TEST_CASE("a new platform is refused what it lacks, only for its own tests", "[platforms]") {
  const Project project("new platform", "host");
  const std::vector<std::string> options = add_small_platform(project);
  project.write("main.c", "int main(void) { return 0; }");
  project.write("more.cpp", "");
  project.write_lists(R"(
    accept_add_benchmark(fits SOURCES main.c METRIC rmse OUTPUT stdout.txt)
    accept_run_on_small(fits BOARD left)
    accept_add_variant(fits quick DEFINITIONS QUICK)
    accept_add_benchmark(large SOURCES main.c more.cpp INPUTS main.c)
    target_link_libraries(large PRIVATE Accept::harness)
    accept_add_variant(large cpu NPU cpu)
    accept_run_on_zynq(large))");
  REQUIRE_RUNS(project.configure(options));
  CHECK(read_file(project.binary / "accept-runs/index.txt") == "fits\nfits.quick");
  CHECK_THAT(read_file(project.binary / "accept-runs/fits.quick.json"),
             Contains(R"("platform": "small")") && Contains(R"("board": "left")"));
  CHECK_THAT(run({{"ninja", "-t", "commands", "all"}, project.binary}).output,
             Contains("fits.quick") && !Contains("large") && !Contains("harness"));

  const std::string plain = "accept_add_benchmark(b SOURCES main.c)\n";
  const std::pair<std::string, std::string> cases[] = {
      {"accept_add_benchmark(b SOURCES main.c INPUTS main.c)", "b uses INPUTS"},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse OUTPUT out.txt)", "b uses OUTPUT"},
      {"add_executable(b main.c more.cpp)", "b uses C++ sources"},
      {plain + "accept_add_variant(b cpu NPU cpu)", "b.cpu uses Accept::npu"},
      {plain + "add_library(own main.c)\ntarget_link_libraries(own PRIVATE Accept::harness)\n"
               "target_link_libraries(b PRIVATE own)",
       "b uses Accept::harness"},
  };
  for (const auto& [lines, message] : cases) {
    project.write_lists(lines + "\naccept_run_on_small(b)");
    const Ran ran = project.configure(options);
    CHECK(ran.status != 0);
    CHECK_THAT(unwrapped(ran), Contains(message + ", which the small chip cannot offer"));
  }
}

TEST_CASE("only a toolchain can name a platform, and only one that exists", "[platforms]") {
  const Project project("wrong platform", "host");
  project.write_lists("");
  CHECK_THAT(unwrapped(project.configure({"-DACCEPT_PLATFORM=vax"})),
             Contains("is \"vax\", and Accept has no such platform"));
  CHECK_THAT(unwrapped(project.configure({"-DACCEPT_PLATFORM=zynq"})),
             Contains("Give the toolchain file of the Zynq"));
}

TEST_CASE("a port with no line buffer sends the same bytes", "[platforms]") {
  const auto send = [](wire::LineBuffer* buffer) {
    static std::string sent;
    sent.clear();
    wire::Writer writer([](const char* bytes, std::size_t size) { sent.append(bytes, size); }, 7, buffer);
    std::mt19937_64 random(1);
    for (int turn = 0; turn < 200; ++turn) {
      std::string text(random() % (turn % 20 ? 8 : 9000), ' ');
      for (char& c : text) c = static_cast<char>(1 + random() % 255);
      const std::uint64_t number = ~std::uint64_t{0} >> turn % 64;
      writer.text(text.data(), text.size());
      writer.line("count", number, wire::Hex{number}, text.c_str());
      writer.lines("data", text.data(), text.size());
      CHECK(sent.find(fmt::format(" count {0} {0:016x} ", number)) != std::string::npos);
    }
    return sent;
  };
  wire::LineBuffer buffer;
  CHECK(send(nullptr) == send(&buffer));
}
