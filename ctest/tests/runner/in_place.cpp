// Without a result folder, a program's files land where they would on the host.
#include "file_steps.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("plain tests leave their files in place") {
  const Project& project = steps_project("zynq");
  write_file(project.binary / "absolute.txt", "old");
  REQUIRE_RUNS(project.ctest({"-R", "plain", "-j2"}));
  CHECK(read_file(project.binary / "a.txt") == "A");
  CHECK(read_file(project.binary / "b.txt") == "B");
  CHECK(read_file(project.binary / "absolute.txt") == "C");
  CHECK_FALSE(fs::exists(project.binary / "steps.results"));
}

TEST_CASE("accept run changes files as the host would") {
  const Steps steps(GENERATE("host", "zynq"));
  CAPTURE(steps.program);
  for (const char* name :
       {"replaced", "log", "given", "cleared", "removed", "renamed", "target", "sub/old", "../out/old"})
    steps.write(name, "old");
  fs::permissions(steps.here / "replaced", fs::perms::owner_all);
  REQUIRE_RUNS(steps({"w", "%replaced", "new", "a", "%log", "+", "a+", "given", "+"}));
  REQUIRE_RUNS(steps(
      {"remove", "%cleared", "a", "%cleared", "new", "w", "draft", "new", "rename", "draft", "%target"}));
  REQUIRE_RUNS(steps({"remove", "removed", "rename", "renamed", "sub/moved", "mkdir", "empty"}));
  REQUIRE_RUNS(steps({"w", "../beside", "new", "--into=../out", "w", "%../out/file", "new"}));
  for (const char* name : {"replaced", "cleared", "target", "../beside", "../out/file"})
    CHECK(steps.read(name) == "new");
  for (const char* name : {"log", "given"}) CHECK(steps.read(name) == "old+");
  for (const char* name : {"removed", "renamed", "draft", "steps.results"}) CHECK_FALSE(steps.has(name));
  CHECK(steps.read("sub/moved") == "old");
  CHECK(fs::is_directory(steps.here / "empty"));
  CHECK(fs::status(steps.here / "replaced").permissions() == fs::perms::owner_all);
}

TEST_CASE("a file that the program looked for in vain is not replaced") {
  const Steps steps("zynq");
  steps.write("count", "old");
  for (const Words& words : {Words{"show", "%count", "w", "%count", "new"}, Words{"a+", "%count", "new"},
                             Words{"a", "%count", "+", "w", "%count", "new"},
                             Words{"show", "%count", "w", "draft", "new", "rename", "draft", "%count"}}) {
    const Ran ran = steps(words);
    CHECK(ran.status == 125);
    CHECK_THAT(ran.output, Contains("steps.results/files/count") && Contains("with -i"));
    CHECK(steps.read("count") == "old");
    CHECK(steps.read("steps.results/files/count") == "new");
  }
  REQUIRE_RUNS(steps({"show", "%count", "w", "%count", "new"}, {"-i", "count"}));
  CHECK(steps.read("count") == "new");
}

TEST_CASE("a board writes only in the working folder and where arguments say") {
  const Steps steps("zynq");
  steps.write("../private/file", "old");
  steps.write("given", "old");
  steps.write("steps.results/outside/up/one", "mine");
  fs::create_directory_symlink("../private", steps.here / "folder");
  fs::create_symlink("../private/file", steps.here / "file");
  fs::create_symlink("../private/absent", steps.here / "dangling");
  const Ran ran = steps({"/", "..", "w", "%../one", "1", "mkdir", "%folder", "w", "%folder/file", "2", "w",
                         "%file", "3", "w", "%dangling", "4", "rename", "given", "%../moved"});
  CHECK(ran.status == 0);
  CHECK_THAT(ran.output,
             Contains("steps.results.2/outside/up/one") && Contains("given, which is left as it was"));
  CHECK(steps.read("../private/file") == "old");
  CHECK(steps.read("given") == "old");
  for (const char* name : {"../one", "../moved", "../private/absent"}) CHECK_FALSE(steps.has(name));
  CHECK(steps.read("steps.results/outside/up/one") == "mine");
  CHECK(steps.read("steps.results.2/outside/up/one") == "1");
  CHECK(steps.read("steps.results/files/folder/file") == "2");
  CHECK(steps.read("steps.results/files/file") == "3");
  CHECK(steps.read("steps.results/files/dangling") == "4");
}
