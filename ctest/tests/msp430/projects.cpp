// Configuring for the MSP430, and its benchmark under CTest and `accept exp`.
#include <fmt/core.h>

#include <future>

#include "msp430/programs.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

// CMake wraps its messages.
std::string on_one_line(const Ran& ran) {
  return replace_all(replace_all(ran.output, "\n  ", " "), "  ", " ");
}

}  // namespace

TEST_CASE("The classifier prints on the MSP430 what it does on the host, in cycles that repeat",
          "[projects]") {
  const Project chip("activity", "msp430"), host("activity", "host");
  for (const Project* project : {&chip, &host}) {
    fs::copy(source_folder() / "bench/activity", project->source / "activity");
    project->write_lists("add_subdirectory(activity)");
    REQUIRE_RUNS(project->configure({"-DCMAKE_BUILD_TYPE=Release"}));
    REQUIRE_RUNS(project->ctest());
  }
  const Result exact = chip.result("activity"), perforated = chip.result("activity.perforated-2");
  CHECK(exact.platform == "msp430");
  CHECK(chip.console("activity") == host.console("activity"));
  CHECK(chip.console("activity.perforated-2") == host.console("activity.perforated-2"));
  CHECK(perforated.error == host.result("activity.perforated-2").error);
  CHECK(perforated.speedup > 1.3);

  REQUIRE_RUNS(chip.ctest());
  CHECK(chip.result("activity").roi_seconds == exact.roi_seconds);

  const Ran experiment = run({{accept_program(), "exp", chip.binary, "--reps", "2", "--test-reps", "1"}});
  REQUIRE_RUNS(experiment);
  CHECK_THAT(experiment.output, Contains("msp430fr5969 at 8 MHz") && Contains("perforated-4"));
}

TEST_CASE("Configuring refuses by name what the MSP430 cannot offer", "[projects]") {
  const Project project("refusals", "msp430");
  for (const char* file : {"p.c", "p.cpp", "in.txt"}) project.write(file, "int main(void) { return 0; }\n");
  const std::pair<std::string, std::string> cases[] = {
      {"p.c INPUTS in.txt", "INPUTS"},
      {"p.c DATA in.txt", "DATA"},
      {"p.c STDIN in.txt", "STDIN"},
      {"p.c OUTPUT out.txt METRIC miss-rate", "OUTPUT"},
      {"p.cpp", "C++ sources"},
      {"p.c)\ntarget_link_libraries(p PRIVATE Accept::harness", "Accept::harness"},
      {"p.c)\naccept_add_variant(p net NPU cpu", "Accept::npu"},
  };
  for (const auto& [words, name] : cases) {
    project.write_lists(fmt::format("accept_add_benchmark(p SOURCES {})\naccept_run_on_msp430(p)", words));
    CHECK_THAT(on_one_line(project.configure()),
               Contains(fmt::format("uses {}, which the MSP430 cannot offer", name)));
  }

  project.write_lists(R"(accept_add_benchmark(elsewhere SOURCES p.cpp INPUTS in.txt)
include(CheckSymbolExists)
check_symbol_exists(strtod stdlib.h has_strtod)
check_symbol_exists(fopen stdio.h has_fopen)
find_library(libm m REQUIRED)
message(STATUS "strtod=${has_strtod} fopen=${has_fopen};"))");
  const Ran allowed = project.configure();
  REQUIRE_RUNS(allowed);
  CHECK_THAT(allowed.output, Contains("strtod=1 fopen=;"));
}

TEST_CASE("Frames that the MSP430 could not keep safe do not compile", "[projects]") {
  const Project project("frames", "msp430");
  project.write("large.c", "int main(void) { volatile char room[3000]; room[0] = 0; return room[0]; }\n");
  project.write("varying.c",
                "int main(int count, char** words) { char room[count]; return !room + !words; }\n");
  project.write_lists("add_executable(large large.c)\nadd_executable(varying varying.c)");
  REQUIRE_RUNS(project.configure());
  CHECK_THAT(project.build("large").output, Contains("error: stack frame size"));
  CHECK_THAT(project.build("varying").output, Contains("error: variable length array"));
}

TEST_CASE("A missing package is named", "[projects]") {
  const Project project("no packages", "msp430");
  project.write_lists("");
  CHECK_THAT(project.configure({"-DACCEPT_GCC_SOURCE=/nowhere", "-DACCEPT_LLD=/nowhere"}).output,
             Contains("install these packages") && Contains("gcc-12-source") && Contains("lld-19") &&
                 !Contains("newlib-source"));
}

TEST_CASE("Two projects that configure at once build the C library once", "[projects]") {
  const Project first("first", "msp430"), second("second", "msp430");
  const auto configure = [cache = fresh_folder("msp430 cache")](const Project* project) {
    project->write_lists("");
    return project->configure({"-DACCEPT_MSP430_CACHE=" + cache.native()});
  };
  std::future<Ran> other = std::async(std::launch::async, configure, &first);
  const Ran one = configure(&second), another = other.get();
  REQUIRE_RUNS(one);
  REQUIRE_RUNS(another);
  const auto built = [](const Ran& ran) {
    return ran.output.find("Building the MSP430's C library") != ran.output.npos;
  };
  CHECK(built(one) != built(another));
}
