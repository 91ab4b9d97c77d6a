#include "support/catch.hpp"
#include "support/project.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("variants inherit from their benchmark and are scored against it", "[variants]") {
  const std::string platform = GENERATE("host", "zynq");
  const bool zynq = platform == "zynq";
  const Project project("variants", platform);
  project.copy("variants");
  REQUIRE_RUNS(project.configure());

  // A variant alone brings in its benchmark, and the run ends on a table of the two.
  const Ran alone = project.ctest({"-L", "extra", "-T", "Test"});
  INFO(alone.output);
  REQUIRE(alone.status == 0);
  CHECK(Pattern("^scale.near +- .* [0-9.]+x .* 5.00% +mean-relative-error +passed$").found_in(alone.output));
  CHECK(Pattern("^scale +precise ").found_in(alone.output));
  CHECK(Pattern("s +emulated").found_in(alone.output) == zynq);
  CHECK_THAT(alone.output, !Contains("scale.far"));
  CHECK(project.console("scale").starts_with("value: 100.0"));

  const std::string tag(split(read_file(project.binary / "Testing/TAG"), '\n').at(0));
  const std::string dashboard = read_file(project.binary / "Testing" / tag / "Test.xml");
  CHECK_THAT(dashboard, Contains(zynq ? "name=\"emulated_roi_seconds\"" : "name=\"roi_seconds\"") &&
                            Contains("name=\"error\""));
  CHECK_THAT(dashboard, Contains("<Label>mine</Label>") && !Contains("<Label>forged"));

  CHECK(project.ctest({"-j4"}).status != 0);
  const auto check = [&](const std::string& test, Status status, std::optional<double> error,
                         const std::string& reason = "") {
    const Result result = project.result(test);
    CAPTURE(test, result.reason);
    CHECK(result.status == status);
    CHECK(result.error.value_or(-1) == Approx(error.value_or(-1)));
    CHECK_THAT(result.reason, Contains(reason));
  };
  check("scale.far", Status::kFailed, 0.5, "50.00% is above MAX_ERROR, 10.00%");
  check("scale.allowed", Status::kPassed, 0.5);
  check("scale.relinked", Status::kPassed, 0.02);
  check("scale.nan", Status::kFailed, {}, "nan");
  check("scale.short", Status::kFailed, {}, "has 1 values and the precise one 2");
  check("scale.idle", Status::kFailed, {}, "no row went through a network");
  check("judged.quarter", Status::kPassed, 0.2);
  check("judged.broken", Status::kFailed, {}, "ZeroDivisionError");
  CHECK(fs::exists(project.binary / "results/judged.untested") == !zynq);
  if (zynq) CHECK(project.result("judged").model == "zedboard");

  const std::string labelled = project.ctest({"-N", "-L", "npu", "-FA", ".*"}).output;
  CHECK_THAT(labelled, Contains("scale.idle") && Contains("Total Tests: 1"));
}
