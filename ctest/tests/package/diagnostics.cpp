// Each case is a tiny project that must not configure, and what its message must say.
#include "support/catch.hpp"
#include "support/project.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

// CMake wraps its messages.
std::string on_one_line(const std::string& output) {
  return replace_all(replace_all(output, "\n  ", " "), "  ", " ");
}

}  // namespace

TEST_CASE("a mistake in a call names its cause and cure", "[diagnostics]") {
  const std::string benchmark = "accept_add_benchmark(b SOURCES main.c)\n";
  const std::pair<std::string, std::string> cases[] = {
      {"accept_add_benchmark(b SOURCE main.c)", "unknown keyword \"SOURCE\". The keywords are DATA,"},
      {"accept_add_benchmark(b SOURCES main.c TIMOUT 5)",
       "accept_add_benchmark(b): unknown keyword \"TIMOUT\""},
      {"accept_add_benchmark(b SOURCES main.c TIMEOUT 5 BOGUS)", "unknown keyword \"BOGUS\""},
      {"accept_add_benchmark(b SOURCES main.c LABELS slow METIRC rmse)", "unknown keyword \"METIRC\""},
      {benchmark + "accept_add_variant(b v SWEEP 1 2)", "SWEEP takes a macro's name and then its values"},
      {benchmark + "accept_add_variant(b v SWEEP N 1/2 1_2)", "makes a second variant b.v-1_2"},
      {"accept_add_benchmark(b)", "SOURCES must name at least one file"},
      {"accept_add_benchmark(b SOURCES absent.c)", "Cannot find source file"},
      {"accept_add_benchmark(b SOURCES main.c EXPECT)", "EXPECT needs a value"},
      {"accept_add_benchmark(b SOURCES main.c INPUTS absent.txt)",
       "/absent.txt, which does not exist. Correct the path"},
      {"accept_add_benchmark(b SOURCES main.c TEST_DATA absent.txt)", "TEST_DATA names "},
      {"accept_add_benchmark(b SOURCES main.c EVAL absent.py)", "EVAL names "},
      {"accept_add_benchmark(b SOURCES main.c TIMEOUT 5s)",
       "TIMEOUT is \"5s\". It must be a number of seconds"},
      {"accept_add_benchmark(b SOURCES main.c EXIT_CODE 1.5)", "It must be a whole number"},
      {"accept_add_benchmark(b SOURCES main.c STACK 16M)", "MiB from 1 to 120"},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse MAX_ERROR 5%)", "such as 0.05 for 5%"},
      {"accept_add_benchmark(b SOURCES main.c METRIC psnr)",
       "no METRIC \"psnr\". Choose from mean-relative-error,"},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse EVAL main.c)", "not both"},
      {"accept_add_benchmark(b SOURCES main.c OUTPUT o.txt)", "give METRIC too"},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse OUTPUT ../o.txt)",
       "within the program's working folder"},
      {"accept_add_benchmark(b SOURCES main.c MAX_ERROR 0.1)", "needs METRIC or EVAL"},
      {"accept_add_variant(b v)", "Call accept_add_benchmark(b ...) first"},
      {benchmark + "accept_add_variant(b NPU cpu)", "give the variant a name"},
      {benchmark + "accept_add_variant(b v BACKEND cpu)", "unknown keyword \"BACKEND\""},
      {benchmark + "accept_add_variant(b v NPU tpu)",
       "no NPU back end \"tpu\" in this build. Choose from cpu"},
      {benchmark + "accept_add_variant(b v MAX_ERROR 0.1)", "needs the benchmark to have METRIC"},
      {benchmark + "accept_add_variant(b v DEFINITIONS A=1 TIMEOUT 7)", "unknown keyword \"TIMEOUT\""},
      {"accept_add_benchmark(b SOURCES main.c TIMEOUT 1 TIMEOUT 2)", "TIMEOUT is given twice"},
      {"accept_add_benchmark(b SOURCES main.c ARGS 1 LABELS x ARGS 2)", "ARGS is given twice"},
      {benchmark + "accept_add_variant(b v DEFINITIONS A DEFINITIONS B)", "DEFINITIONS is given twice"},
      {benchmark + "accept_run_on_zynq(b BOARD zybo BOARD zybo)", "BOARD is given twice"},
      {"accept_add_network(n FILE main.c FILE main.c)", "FILE is given twice"},
      {"accept_add_header_library(h HEADER a.h HEADER b.h)", "HEADER is given twice"},
      {benchmark + "accept_run_on_zynq(b BOARD n)\naccept_run_on_zynq(b BOARD zybo)",
       "BOARD is \"zybo\", and an earlier call gave \"n\""},
      {benchmark + "accept_add_variant(b v SWEEP A 1 2 SWEEP A 3)", "A is swept twice"},
      {benchmark + "accept_add_variant(b v SWEEP A 1 2 SWEEP B)", "SWEEP takes a macro's name"},
      {benchmark + "set(x 0 1 2 3 4 5 6 7 8 9 10)\n"
                   "accept_add_variant(b v SWEEP A ${x} SWEEP B ${x} SWEEP C ${x})",
       "more than the limit of 1024 variants"},
      {benchmark + "accept_add_variant(b v SOURCES)", "SOURCES must name at least one file"},
      {benchmark + "accept_add_variant(b \"\")", "give the variant a name"},
      {benchmark + "accept_add_benchmark(b.v SOURCES main.c)\naccept_add_variant(b v)",
       "accept_add_variant(b): there is a target called b.v already"},
      {benchmark + "accept_add_variant(b v)\naccept_add_benchmark(b.v SOURCES main.c)",
       "accept_add_benchmark(b.v): there is a target called b.v already"},
      {"accept_add_benchmark(accept.build SOURCES main.c)", "of its own called accept.build"},
      {"accept_add_benchmark(b SOURCES main.c COLUMNS 1)", "COLUMNS chooses what METRIC reads"},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse COLUMNS)", "at least one column"},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse COLUMNS 0)", "COLUMNS has \"0\""},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse COLUMNS 2,3)", "COLUMNS has \"2,3\""},
      {"accept_add_benchmark(b SOURCES main.c METRIC rmse COLUMNS 2 02)", "column 2 twice"},
      {"accept_add_benchmark(b SOURCES main.c METRIC image_difference COLUMNS 1)", "COLUMNS is for tables"},
      {"accept_add_benchmark(b SOURCES main.c PYTHON python2)", "give EVAL too"},
      {"accept_run_on_zynq(b)", "there is no such executable"},
      {benchmark + "accept_run_on_zynq(b BITFILE x.bit)", "unknown keyword \"BITFILE\""},
      {benchmark + "accept_run_on_zynq(b BITSTREAM absent.bit)", "BITSTREAM names "},
      {"accept_add_header_library(h HEADER absent/absent.h PACKAGE libabsent-dev)", "Install libabsent-dev"},
      {"find_package(Accept 9 REQUIRED)", "compatible with requested version \"9\""},
      {"find_package(Accept 0.0 REQUIRED)", "compatible with requested version \"0.0\""},
  };
  const Project project("diagnostics", "zynq");
  project.write("main.c", "int main(void) { return 0; }");
  project.write_lists(benchmark + "accept_add_benchmark(c SOURCES main.c ARGS INPUT_FILE -O LABELS CI SLOW)");
  const Ran good = project.configure();
  CHECK(good.status == 0);
  CHECK_THAT(good.output, !Contains("Warning"));

  project.write_lists("accept_add_benchmark(b SOURCES main.c ARGS 1 TIMOUT 5)");
  CHECK_THAT(on_one_line(project.configure().output),
             Contains("Warning") && Contains("unknown keyword \"TIMOUT\""));

  for (const auto& [lines, message] : cases) {
    project.write_lists(lines);
    const Ran ran = project.configure();
    CAPTURE(lines);
    CHECK(ran.status != 0);
    CHECK_THAT(on_one_line(ran.output), Contains(message));
  }
}

TEST_CASE("what a variant cannot inherit from another folder is refused by name", "[diagnostics]") {
  const Project project("not inherited", "host");
  project.write("main.c", "int main(void) { return 0; }");
  project.write("below/CMakeLists.txt", "accept_add_variant(b v)");
  project.write_lists(R"(accept_add_benchmark(b SOURCES main.c)
    add_subdirectory(below)
    string(APPEND CMAKE_C_FLAGS " -DLATE"))");
  CHECK_THAT(on_one_line(project.configure().output), Contains("b.v cannot inherit CMAKE_C_FLAGS"));

  project.write("below/CMakeLists.txt", R"(accept_add_benchmark(b SOURCES ../main.c)
    add_library(Local::fast INTERFACE IMPORTED)
    target_compile_definitions(b PRIVATE FAST=$<TARGET_EXISTS:Local::fast>))");
  project.write_lists("add_subdirectory(below)\naccept_add_variant(b v)");
  CHECK_THAT(on_one_line(project.configure().output),
             Contains("does not see the imported target Local::fast"));
}

TEST_CASE("a missing tool or a bad setting names its cause and cure", "[diagnostics]") {
  const std::pair<std::string, std::string> cases[] = {
      {"-DACCEPT_TOOLCHAIN_PREFIX=absent-",
       "absent-gcc was not found. Install the packages gcc-arm-none-eabi"},
      {"-DACCEPT_FLOAT_ABI=soft", "Set it to hard or softfp"},
      {"-DACCEPT_BSP=/absent", "/absent/lib/libxil.a does not exist. Set ACCEPT_BSP"},
  };
  for (const auto& [option, message] : cases) {
    const Project project("settings", "zynq");
    project.write_lists("");
    const Ran ran = project.configure({option});
    CHECK(ran.status != 0);
    CHECK_THAT(on_one_line(ran.output), Contains(message));
  }
}
