// What CTest leaves on disk is this run's, whatever fails and whoever else is at work in the build folder.
#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/project.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

// Prints the number in in.txt times $GAIN times (1 + ERROR), and waits while the file $GATE exists.
constexpr char kScaler[] = R"(
  #include <stdio.h>
  #include <stdlib.h>
  #include <unistd.h>
  #ifndef ERROR
  #define ERROR 0
  #endif
  int main(void) {
    double x = 0;
    if (fscanf(fopen("in.txt", "r"), "%lf", &x) != 1) return 1;
    printf("%f\n", x * (getenv("GAIN") ? atof(getenv("GAIN")) : 1) * (1 + ERROR));
    while (ERROR && getenv("GATE") && access(getenv("GATE"), F_OK) == 0) usleep(10000);
    return 0;
  })";

constexpr char kFamily[] = R"(
  accept_add_benchmark(k SOURCES k.c INPUTS in.txt METRIC mean-relative-error)
  accept_add_variant(k a DEFINITIONS ERROR=0.01)
  accept_add_variant(k b DEFINITIONS ERROR=0.02)
)";

void prepare(const Project& project, const std::string& more = "",
             const std::vector<std::string>& options = {}) {
  project.write("k.c", kScaler);
  project.write("in.txt", "100");
  project.write_lists(kFamily + more);
  REQUIRE_RUNS(project.configure(options));
}

}  // namespace

TEST_CASE("no earlier result passes for that of a run that failed", "[verdicts]") {
  const Project project("stale results", "host");
  prepare(project);
  REQUIRE_RUNS(project.ctest());
  project.write("in.txt", "junk");
  CHECK(project.ctest().status != 0);
  CHECK(project.result("k").status == Status::kFailed);
  CHECK_FALSE(fs::exists(project.binary / "results/k.a" / kResultFile));

  // With no fixtures, a variant runs its benchmark itself.
  for (const char* input : {"100", "300"}) {
    project.write("in.txt", input);
    REQUIRE_RUNS(project.ctest({"-R", "k.a", "-FA", "."}));
    CHECK(project.result("k.a").error.value() == Approx(0.01));
  }

  // A project that no longer configures has built nothing.
  project.write_lists("message(FATAL_ERROR \"a slip in the lists\")");
  CHECK(project.ctest({"-R", "^k$"}).status != 0);
  CHECK_THAT(project.result("k").reason, Contains("does not build") && Contains("a slip in the lists"));
}

TEST_CASE("a boards file that cannot be read is each test's result", "[verdicts]") {
  const Project project("stale boards", "zynq");
  prepare(project, "accept_run_on_zynq(k)");
  REQUIRE_RUNS(project.ctest({"-R", "^k$"}));
  project.write("boards.toml", "[board.a]\nmodle = 'zc702'\n");
  CHECK(project.ctest({"-R", "^k$"}, {"ACCEPT_BOARDS=" + (project.source / "boards.toml").native()}).status !=
        0);
  CHECK(project.result("k").status == Status::kRigError);
  CHECK_THAT(project.result("k").reason, Contains("modle"));
}

TEST_CASE("two CTests in one build folder are both right", "[verdicts]") {
  const Project project("two ctests", "host");
  prepare(project);
  REQUIRE_RUNS(project.build());

  // The second runs the benchmark, to another output, while the first has yet to score its variant.
  const fs::path gate = project.source / "gate";
  write_file(gate, "");
  const Fd output = memory_file();
  Process first({.arguments = {"ctest", "-R", "k.a"},
                 .folder = project.binary,
                 .environment = {"GATE=" + gate.native()},
                 .descriptors = {{1, output.get()}}});
  REQUIRE(eventually([&] { return fs::exists(project.binary / "results/k.a" / kConsoleFile); }));
  const Ran second = project.ctest({"-R", "k.b"}, {"GAIN=30"});
  fs::remove(gate);
  CHECK(first.wait(after(60)) == 0);
  CHECK(second.status == 0);
  CHECK_THAT(read_all(output.get()), Contains("1.00%") && !Contains("k.b"));
  CHECK_THAT(second.output, Contains("2.00%") && !Contains("k.a"));

  for (int round = 0; round < 5; ++round) {
    Process other({{"ctest", "-j2"}, project.binary});
    REQUIRE_RUNS(project.ctest({"-j2"}));
    CHECK(other.wait(after(60)) == 0);
  }
}

TEST_CASE("a program that does not compile stops only the tests that need it", "[verdicts]") {
  const std::string generator = GENERATE("Ninja", "Unix Makefiles");
  const Project project("one broken " + generator, "host");
  project.write("edit.c", "int main(void) { return 0; }");
  prepare(project,
          "accept_add_benchmark(edited SOURCES edit.c)\naccept_add_variant(k wrong DEFINITIONS ERROR=oops)",
          {"-G" + generator});
  REQUIRE_RUNS(project.ctest({"-R", "k.a|edited"}));

  // The file of its last good build is still there, and must not run.
  project.write("edit.c", "int main(void) { return undeclared_name; }");
  CHECK(project.ctest({"-j2"}).status != 0);
  CHECK(project.result("k.b").status == Status::kPassed);
  CHECK_THAT(project.result("k.wrong").reason,
             Contains("does not build") && Contains("oops") && !Contains("edit.c"));
  CHECK(project.result("edited").status == Status::kFailed);
  CHECK_THAT(project.result("edited").reason, Contains("undeclared_name"));

  const Ran experiment = run({{accept_program(), "exp", project.binary, "--reps", "1"}});
  CHECK(experiment.status == 1);
  CHECK_THAT(experiment.output, Contains("edited: failed: it does not build") && Contains("2.00%"));
  REQUIRE_RUNS(run({{accept_program(), "exp", project.binary, "--reps", "1", "-R", "k.a"}}));
}

TEST_CASE("eval.py runs under the Python 2 that its project names", "[python2]") {
  const char* const named = std::getenv("ACCEPT_TEST_PYTHON2");
  const std::string python = named ? named : "python2.7";
  if (run({{"/bin/sh", "-c", "\"$0\" -c 'print 1'", python}}).status != 0)
    skip("it needs python2.7 on PATH, or in ACCEPT_TEST_PYTHON2");
  const Project project("python 2", "host");
  project.write(
      "old.py",
      "import itertools\ndef load(): return u'file:output.txt'\ndef score(a, b):\n  print 'scoring'\n"
      "  return sum(float(y) / float(x) - 1 for x, y in itertools.izip(open(a), open(b)))\n");
  project.write("raises.py", "def load(): raise ValueError, 'no good'\ndef score(a, b): return 0\n");
  prepare(project, R"(
    foreach(script old raises)
      accept_add_benchmark(${script} SOURCES k.c INPUTS in.txt EVAL ${script}.py)
      accept_add_variant(${script} v DEFINITIONS ERROR=0.04)
    endforeach())",
          {"-DACCEPT_PYTHON=" + python});
  INFO(project.ctest().output);
  CHECK(project.result("old.v").error.value() == Approx(0.04));
  CHECK_THAT(project.result("raises.v").reason, Contains("ValueError: no good") && !Contains("looks like"));
}
