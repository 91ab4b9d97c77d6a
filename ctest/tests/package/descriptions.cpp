// What the keywords of a call, and the properties of its test, put in the run description.
#include <set>

#include "support/catch.hpp"
#include "support/json.hpp"
#include "support/project.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

// Also checks that no member is there twice.
Json description_of(const Project& project, const std::string& test) {
  std::set<std::string> keys;
  return Json::parse(read_file(project.binary / "accept-runs" / (test + ".json")),
                     [&](int depth, Json::parse_event_t event, const Json& key) {
                       if (depth == 1 && event == Json::parse_event_t::key)
                         CHECK(keys.insert(key.get<std::string>()).second);
                       return true;
                     });
}

}  // namespace

TEST_CASE("a description has each setting once, and a variant's replace its benchmark's", "[descriptions]") {
  const Project project("settings once", "zynq");
  project.write("main.c", "int main(void) { return 0; }");
  for (const char* file : {"n", "a.bit", "b.xsa", "init.tcl"}) project.write(file, "");
  project.write("below/CMakeLists.txt",
                "accept_add_benchmark(path SOURCES ../main.c EVAL ../n PYTHON venv/python)");
  project.write_lists(R"(
    accept_add_benchmark(b SOURCES main.c METRIC rmse COLUMNS 3 02 MAX_ERROR 0.5 SKIP_CODE 3 STACK 2)
    accept_add_variant(b v MAX_ERROR 0 SKIP_CODE 0)
    accept_run_on_zynq(b BOARD n PS7_INIT init.tcl)
    accept_run_on_zynq(b BITSTREAM a.bit BOARD n)
    accept_run_on_zynq(b)
    accept_run_on_zynq(b.v BITSTREAM b.xsa STACK 4)
    accept_add_benchmark(default SOURCES main.c EVAL n)
    accept_add_variant(default v MAX_ERROR 0.2)
    accept_run_on_zynq(default.v BOARD zybo)
    accept_run_on_zynq(default.v BITSTREAM a.bit)
    accept_add_benchmark(named SOURCES main.c EVAL n PYTHON python2.7)
    accept_run_on_zynq(named)
    add_subdirectory(below)
    accept_run_on_zynq(path))");
  REQUIRE_RUNS(project.configure());
  const Json benchmark = description_of(project, "b"), variant = description_of(project, "b.v");
  CHECK(benchmark.at("bitstream") == (project.source / "a.bit").native());
  CHECK(benchmark.at("ps7_init") == (project.source / "init.tcl").native());
  CHECK(!benchmark.contains("python"));
  CHECK(!benchmark.contains("environment"));
  CHECK(variant.at("columns") == Json{3, 2});
  CHECK(variant.at("max_error") == 0);
  CHECK(variant.at("skip_code") == 0);
  CHECK(variant.at("board") == "n");
  CHECK(variant.at("bitstream") == (project.source / "b.xsa").native());
  CHECK(variant.at("ps7_init").get<std::string>().empty());
  CHECK_THAT(run({{"ninja", "-t", "commands", "-s", "b.v"}, project.binary}).output,
             Contains("accept_stack_mib=4"));

  const Json borrower = description_of(project, "default");
  CHECK(borrower.at("board") == "zybo");
  CHECK(borrower.at("bitstream") == (project.source / "a.bit").native());
  CHECK(description_of(project, "default.v").at("python") == "python3");
  CHECK(description_of(project, "path").at("python") == (project.source / "below/venv/python").native());
  REQUIRE_RUNS(project.configure({"-DACCEPT_PYTHON=tools/python"}));
  CHECK(description_of(project, "default").at("python") == (project.source / "tools/python").native());
  CHECK(description_of(project, "named").at("python") == "python2.7");
}

TEST_CASE("several sweeps make a grid, whose curves follow the last", "[descriptions]") {
  const Project project("grid", "host");
  project.write("main.c", "#include <stdio.h>\nint main(void) { printf(\"%d %d %d\\n\", A, B, C); }");
  project.write_lists(R"(accept_add_benchmark(w SOURCES main.c)
    target_compile_definitions(w PRIVATE A=1 B=1 C=1)
    accept_add_variant(w grid SWEEP A 0 4 DEFINITIONS B=8 C=9 SWEEP B 3 5)
    accept_add_variant(w line SWEEP A 0))");
  REQUIRE_RUNS(project.configure());
  CHECK(read_file(project.binary / "accept-runs/index.txt") ==
        "w\nw.grid-0-3\nw.grid-0-5\nw.grid-4-3\nw.grid-4-5\nw.line-0");
  CHECK(description_of(project, "w.grid-0-5").at("sweep") == "w.grid-0");
  CHECK(description_of(project, "w.grid-4-3").at("sweep") == "w.grid-4");
  CHECK(description_of(project, "w.line-0").at("sweep") == "w.line");
  REQUIRE_RUNS(project.ctest());
  CHECK(project.console("w.grid-0-5") == "0 5 9\n");
  CHECK(project.console("w.grid-4-3") == "4 3 9\n");
}

TEST_CASE("a description's environment has the effect that CTest gives the test's", "[descriptions]") {
  const Project project("environment", "host");
  project.write("main.c", R"(#include <stdio.h>
    #include <stdlib.h>
    int main(void) {
      for (char name[] = "A"; *name <= 'G'; ++*name) printf("%s|", getenv(name) ? getenv(name) : "-");
    })");
  project.write("below/CMakeLists.txt", R"(accept_add_variant(e plain)
    accept_add_variant(e own)
    add_executable(Local::tool IMPORTED)
    set_property(TARGET Local::tool PROPERTY IMPORTED_LOCATION /bin/tool)
    set_tests_properties(e.own PROPERTIES ENVIRONMENT "A=own;B=$<TARGET_FILE_NAME:Local::tool>"
                         ENVIRONMENT_MODIFICATION "C=string_append:!;D=unset:"))");
  project.write_lists(R"(accept_add_benchmark(e SOURCES main.c)
    add_subdirectory(below)
    set_property(TEST e PROPERTY ENVIRONMENT A=1 B=b [[C="a,b>\c\;d]] D=$<TARGET_FILE_NAME:e> $<0:E=never> F=first)
    set_property(TEST e PROPERTY ENVIRONMENT_MODIFICATION B=string_append:+ F=set:second F=reset: G=path_list_append:g)
    accept_add_benchmark(empty SOURCES main.c)
    set_property(TEST empty PROPERTY ENVIRONMENT $<0:A=never>))");
  REQUIRE_RUNS(project.configure());
  REQUIRE_RUNS(project.ctest({}, {"G=outer"}));
  CHECK(project.console("e") == R"(1|b+|"a,b>\c;d|e|-|first|outer:g|)");
  CHECK(project.console("e.plain") == project.console("e"));
  CHECK(project.console("e.own") == R"(own|tool|"a,b>\c;d!|-|-|first|outer:g|)");
  CHECK(!description_of(project, "empty").contains("environment"));
  for (const char* test : {"e", "e.plain", "e.own"}) {
    const Json description = description_of(project, test);
    std::vector<std::string> command = description.at("environment");
    command.insert(command.begin(), {"cmake", "-E", "env"});
    command.push_back(description.at("program"));
    CHECK(run({command, project.binary, {"G=outer"}}).output == project.console(test));
  }
}
