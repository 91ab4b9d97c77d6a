#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("GoogleTest and gMock build unedited and give their verdicts", "[frameworks]") {
  if (!fs::exists("/usr/src/googletest")) skip("the package googletest is not installed");
  const Project project("frameworks", "zynq");
  project.copy("frameworks");
  REQUIRE_RUNS(project.configure());
  REQUIRE_RUNS(project.build());
  REQUIRE_RUNS(project.ctest({"-R", "passing"}));
  CHECK_THAT(read_file(project.binary / "report.xml"), Contains(R"(tests="2" failures="0")"));
  const Ran failing = project.ctest({"-R", "failing"});
  CHECK(failing.status != 0);
  CHECK_THAT(failing.output, Contains("never called"));
}
