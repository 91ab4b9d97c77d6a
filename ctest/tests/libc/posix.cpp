#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("POSIX and C++'s threads do on the Zynq what they do on the host, or say why not", "[posix]") {
  const Project host("posix", "host");
  host.copy("posix");
  REQUIRE_RUNS(host.configure());
  REQUIRE_RUNS(host.build());

  for (const std::string platform : {"zynq", "zynq-clang"}) {
    INFO(platform);
    const Project project("posix", platform);
    project.copy("posix");
    REQUIRE_RUNS(project.configure());
    REQUIRE_RUNS(project.build());
    const auto run_on_zynq = [&](std::vector<std::string> words) {
      words.insert(words.begin(), {accept_program(), "run", "--"});
      return run({words, project.binary});
    };

    for (const std::string program : {"calls", "mappings", "pipes", "patterns", "threads", "own"}) {
      const Ran expected = run({{host.binary / program}, host.binary}), got = run_on_zynq({"./" + program});
      REQUIRE(expected.status == 0);
      CHECK(got.status == 0);
      CHECK(got.output == expected.output);
    }

    const std::pair<std::vector<std::string>, std::string> kEndings[] = {
        {{"./threads", "thread"}, "started a second thread"},
        {{"./threads", "future"}, "deadlock: the only thread waits for a condition"},
        {{"./calls", "-erelock"}, "deadlock: the only thread waits for a mutex"},
        {{"./calls", "-ewait"}, "deadlock: the only thread waits for a condition"},
        {{"./calls", "-eabort"}, "abort() was called"},
        {{"./calls", "-eassert"}, "assertion failed"},
        {{"./calls", "-eraise"}, "signal 15"},
        {{"./calls", "-efault"}, "does not run the program's signal handler"},
        {{"./mappings", "unmapped"}, "read of "},
        {{"./mappings", "none"}, "read of "},
        {{"./mappings", "constant"}, "write to "},
        {{"./pipes", "empty"}, "deadlock: the only thread reads from an empty pipe"},
        {{"./pipes", "full"}, "deadlock: the only thread writes to a full pipe"},
        {{"./pipes", "broken"}, "signal 13"},
        {{"./calls", "-ereference"}, "back-references"}};
    for (const auto& [command, cause] : kEndings) {
      CHECK_THAT(run_on_zynq(command).output, Contains("crashed") && Contains(cause) &&
                                                  Contains("main at ") && !Contains("Accept::zynq::crash"));
    }

    CHECK_THAT(run({{"arm-none-eabi-nm", project.binary / "plain"}}).output,
               Contains(" main\n") && !Contains("pthread") && !Contains("sigaction") && !Contains("gcov") &&
                   !Contains("fesetround"));
  }
}
