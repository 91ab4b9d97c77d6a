// Builds portable/ against the installed package and runs it.
#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept::tests;

namespace {

void build_and_test(const Project& project, const std::vector<std::string>& options = {}) {
  project.copy("../reduce/portable");
  REQUIRE_RUNS(project.configure(options));
  REQUIRE_RUNS(project.build());
  REQUIRE_RUNS(project.ctest());
  CHECK_THAT(project.console("portable"), Contains("all held"));
}

}  // namespace

TEST_CASE("tasklets and sums hold on threads, with no data race", "[sanitized]") {
  const Project project("reduce", "host");
  build_and_test(project, {"-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_CXX_FLAGS=-fsanitize=thread"});
}

TEST_CASE("tasklets and sums hold on the Zynq, where a misuse is named at once", "[zynq]") {
  const Project project("reduce", GENERATE("zynq", "zynq-clang"));
  build_and_test(project);
  for (const auto& [misuse, message] : {std::pair{"deadlock", "deadlock: 2 of 3 tasklets wait"},
                                        {"stranger", "tasklet 1 of 3 cannot wait for tasklet 3"}}) {
    const Ran ran = run({{accept_program(), "run", project.binary / "portable", "--", misuse}});
    CHECK(ran.status != 0);
    CHECK_THAT(ran.output, Contains(message));
  }
}
