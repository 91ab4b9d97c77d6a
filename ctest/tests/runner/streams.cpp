// A program that runs in place has the standard streams of the `accept` process.
#include "file_steps.hpp"
#include "lab/lab.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("a program takes only the input that it reads", "[streams]") {
  const Steps steps("zynq");
  const Words ours{"--stdin", "-"};
  steps.write("list", "a\nb\nc\n");
  CHECK(steps.in_shell(R"(cat list | { "$@"; cat; })", {}, ours).output == "a\nb\nc\n");
  CHECK(steps.in_shell(R"(cat list | { "$@"; echo -; cat; })", {"line"}, ours).output == "a\n-\nb\nc\n");
  CHECK(steps.in_shell(R"({ read a; "$@"; echo -; cat; } < list)", {"letter"}, ours).output == "b-\n\nc\n");
  CHECK(steps.in_shell(R"("$@" < list)", {"letter", "rewind", "letter"}, ours).output == "aa");
  CHECK(steps.in_shell(R"("$@" < list)", {"line"}).output.empty());
  REQUIRE_RUNS(steps.in_shell(R"(seq 100000 > many; cat many | "$@" && cmp many copy)",
                              {"copy", "%/dev/stdin", "copy"}, ours));
}

TEST_CASE("a wait for input is not the program's time", "[streams]") {
  const Steps steps("zynq");
  const Ran ran =
      steps.in_shell(R"({ until [ -e started ]; do sleep 0.1; done; sleep 3; echo late; } | "$@")",
                     {"w", "started", "", "line"}, {"--stdin", "-", "-t", "0.01"});
  CHECK(ran.status == 0);
  CHECK(ran.output == "late\n");
}

TEST_CASE("a second attempt gets the same input, and its errors appear once", "[streams]") {
  const Steps steps("zynq");
  lab::Lab lab(build_folder(), {});
  Words command = steps.command({"warn", "<once>", "line", "print", "9", "line"}, {"--stdin", "-"});
  command.insert(command.begin(), {"sh", "-c", R"(seq 3 | { "$@" > out 2> errors; cat; })", "sh"});
  lab.board().inject(lab::Fault::kGarbledByte, {.at_byte = 5000});
  CHECK(run({command, steps.here, lab.environment()}).output == "3\n");
  CHECK(steps.read("out") == "1\n" + std::string(9216, 'x') + "2\n");
  CHECK_THAT(steps.read("errors"), Contains("not reliable") && Catch::EndsWith("\n<once>"));
}

TEST_CASE("standard error stays apart, or in order if both streams are one file", "[streams]") {
  const Steps steps("zynq");
  const Words words{"say", "1", "warn", "2", "say", "3", "w", "%/dev/stderr", "4"};
  CHECK(steps(words).output == "1234");
  CHECK(steps.in_shell(R"("$@" > out)", words).output == "24");
  CHECK(steps.read("out") == "13");
  CHECK_THAT(steps.in_shell(R"("$@" > out)", {"warn", "last words", "abort"}).output,
             Catch::StartsWith("last words"));
}

TEST_CASE("system() is not found, and does not link", "[streams]") {
  const Project& project = steps_project("zynq");
  CHECK_THAT(read_file(project.binary / "CMakeCache.txt"), Contains("HAS_SYSTEM:INTERNAL=\n"));
  CHECK_THAT(project.build("shell").output, Contains("undefined reference to `system_needs_a_shell"));
}
