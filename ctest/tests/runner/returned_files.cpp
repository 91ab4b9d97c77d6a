// What a program wrote comes back, however it ends and wherever it wrote, or is named.
#include "file_steps.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("a closed or flushed file comes back however the program ends") {
  const Steps steps(GENERATE("host", "zynq"));
  for (const auto& [ending, status] : {std::pair{"abort", 134}, {"hang", 124}, {"fail", 1}}) {
    CAPTURE(steps.program, ending);
    const Ran ran = steps({"w", "closed", "text", "fill", "flushed", "3", "unflushed", "held", ending},
                          {"-o", "r", "-t", "0.5"});
    CHECK(ran.status == status);
    CHECK(steps.read("r/files/closed") == "text");
    CHECK(steps.read("r/files/flushed") == std::string(3072, 'x'));
    CHECK(steps.read("r/files/held") == (status == 1 ? "held" : ""));
  }
}

TEST_CASE("files that take long to send, or are being written at the deadline, come back") {
  const Steps steps("zynq");
  CHECK(steps({"fill", "large", "2048", "hang"}, {"-o", "r", "-t", "0.03"}).status == 124);
  CHECK(steps.read("r/files/large").size() == 2 << 20);
  for (const char* timeout : {"0.01", "0.011", "0.0123"}) {
    CHECK(steps({"region", "rewrite-forever", "busy"}, {"-o", "r", "-t", timeout}).status == 124);
    CHECK(steps.read("r/files/busy").size() == 4000);
  }
  CHECK_THAT(steps({"fill", "runaway", "17000", "hang"}, {"-o", "r", "-t", "0.3"}).output,
             Contains("runaway is lost: it was still open"));
}

TEST_CASE("scattered writes give the same file on both platforms") {
  Words words;
  for (int seed = 0; seed < 20; ++seed)
    words.insert(words.end(), {"scatter", std::to_string(seed), std::to_string(seed)});
  std::map<std::string, std::string> all;
  for (const std::string platform : {"host", "zynq"}) {
    const Steps steps(platform);
    REQUIRE_RUNS(steps(words));
    for (int seed = 0; seed < 20; ++seed) all[platform] += steps.read(std::to_string(seed));
  }
  CHECK(all["host"].size() > 2000);
  CHECK((all["host"] == all["zynq"]));
}

TEST_CASE("a file that was overwritten in memory is named, and the first cause is reported") {
  const Steps steps("zynq");
  const Words options{"-o", "r", "-t", "1"};
  const Ran exited = steps({"w", "good", "sound", "w", "bad", "a needle", "damage", "needle"}, options);
  CHECK(exited.status == 125);
  CHECK_THAT(exited.output, Contains("bad is lost"));
  CHECK(steps.read("r/files/good") == "sound");
  CHECK_FALSE(steps.has("r/files/bad"));

  for (const auto& [ending, cause] :
       {std::pair{"abort", "abort() was called"}, {"fail", "failed: gave up"}}) {
    const Ran overrun = steps(
        {"allocate", "unflushed", "open", "w", "bad", "a longer text than fits", "overrun", ending}, options);
    CHECK_THAT(overrun.output, Contains(cause) && Contains("bad is lost"));
    CHECK_FALSE(steps.has("r/files/bad"));
    CHECK_THAT(steps({"w", "bad", "text", "wipe-ddr-end", ending}, options).output,
               Contains(cause) && Contains("overwrote the table of files"));
  }
}

TEST_CASE("a file outside the working folder comes back in outside/") {
  const std::string platform = GENERATE("host", "zynq");
  const Steps steps(platform);
  const fs::path absolute = steps.here / "absolute";
  const Ran ran =
      steps({"w", "../one", "1", "w", "../../two", "2", "w", absolute, "3", "mkdir", "empty"}, {"-o", "r"});
  CHECK_THAT(ran.output, Contains("../one, which is outside/up/one") && Contains("empty folder empty"));
  CHECK(steps.read("r/outside/up/one") == "1");
  CHECK(steps.read("r/outside/up/up/two") == "2");
  CHECK(steps.read("r/outside/root" / absolute.relative_path()) == "3");
  CHECK(load_result(steps.here / "r").notes.size() == 4);
  if (platform == "host") {
    CHECK_THAT(steps({"link", "l", "show", absolute}, {"-o", "r"}).output, Contains("symbolic link l"));
    CHECK_FALSE(steps.has("r/outside"));
  } else {
    REQUIRE_RUNS(steps({"w", "%/tmp/x", "4"}, {"-o", "r"}));
    CHECK(steps.read("r/outside/root/tmp/x") == "4");
  }

  const Project& project = steps_project(platform);
  for (int round = 0; round < 2; ++round) {
    REQUIRE_RUNS(project.ctest({"-R", "bench"}));
    CHECK(read_file(project.binary / "results/bench" / stored_path_of(project.binary / "bench.txt")) ==
          "absolute");
  }
}
