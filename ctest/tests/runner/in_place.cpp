// Without a result folder, a program uses the host's files, and only those that are shared.
#include <fmt/core.h>
#include <sys/stat.h>

#include <future>
#include <random>
#include <set>

#include "file_steps.hpp"
#include "lab/lab.hpp"
#include "runs/execute.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

std::string noise(std::size_t size) {
  std::mt19937 random(size);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

}  // namespace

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

TEST_CASE("a program reads and lists what lies in its working folder") {
  const Steps steps("zynq");
  steps.write("sub/text", "found");
  fs::create_symlink(steps.here / "sub/text", steps.here / "link");
  CHECK(steps({"show", "%sub/../link", "chdir", "%sub", "show", "%text", "folder"}).output ==
        "foundfound" + fs::canonical(steps.here / "sub").native());

  Words copies;
  for (const std::size_t size : {0, 1, 4095, 4096, 4097, 20480, 700'001}) {
    steps.write(std::to_string(size), noise(size));
    copies.insert(copies.end(), {"copy", fmt::format("%{}", size), fmt::format("{}.fetched", size), "copy",
                                 fmt::format("%{}.fetched", size), fmt::format("{}.again", size)});
  }
  REQUIRE_RUNS(steps(copies));
  for (const std::size_t size : {0, 1, 4095, 4096, 4097, 20480, 700'001})
    CHECK((steps.read(fmt::format("{}.again", size)) == noise(size)));

  std::string names = ". .. ";
  for (int i = 1000; i < 1400; ++i) {
    const std::string name = std::to_string(i) + std::string(100, 'n');
    steps.write("many/" + name, "");
    names += name + ' ';
  }
  CHECK((steps({"list", "%many"}).output == names));
}

TEST_CASE("an input that was loaded with the program is not read once it has changed") {
  const Steps steps("zynq");
  steps.write("given", "old");
  CHECK(steps({"show", "given", "w", "given", "new", "show", "given"}).output == "oldnew");
}

TEST_CASE("POSIX's calls for files do as on the host") {
  Steps steps(GENERATE("host", "zynq"));
  const bool in_place = GENERATE(true, false);
  CAPTURE(steps.program, in_place);
  steps.program.replace_filename("calls");
  const Ran ran = steps({}, in_place ? Words{} : Words{"-o", "r"});
  CHECK(ran.status == 0);
  CHECK(ran.output == "console\n");
  if (!in_place) return;
  struct stat status {};
  stat((steps.here / "both").c_str(), &status);
  CHECK((status.st_mode & 0777) == 0600);
  CHECK(status.st_mtime == 2000);

  steps.program.replace_filename("own_names");
  REQUIRE_RUNS(steps({}));
  CHECK(steps.read("sum") == "15");
}

TEST_CASE("a board cannot use a path that is not shared, or tell whether it exists") {
  const Steps steps("zynq");
  steps.write("../private/file", "secret");
  steps.write(".git/config", "secret");
  steps.write("given", "old");
  fs::create_directory_symlink("../private", steps.here / "folder");
  fs::create_symlink("../private/file", steps.here / "file");
  fs::create_symlink("../private/absent", steps.here / "dangling");
  REQUIRE(mkfifo((steps.here / "pipe").c_str(), 0666) == 0);
  Words words{"/", ".."};
  std::string expected;
  for (const std::string path :
       {"../private", "../private/file", "../private/absent", "../absent", "../private/../here/given",
        "../absent/../here/given", "../private/file/below", "folder/file", "file", "dangling", "pipe",
        ".git/config"}) {
    words.insert(words.end(), {"probe", "%" + path});
    expected += fmt::format("{0} {0} {0} {1}\n", ENOENT, EACCES);
  }
  words.insert(words.end(),
               {"list", "%..", "list", "%.", "remove", "%folder/file", "rename", "given", "%../moved"});
  const Ran ran = steps(words);
  CHECK(ran.status == 9);
  CHECK_THAT(ran.output, Catch::StartsWith(expected) &&
                             Contains(". .. here . .. dangling file folder given ") &&
                             Contains("private/file, which is not shared"));
  CHECK(steps.read("../private/file") == "secret");
  CHECK(steps.read("given") == "old");
  for (const char* name : {"../absent", "../moved", "../private/absent"}) CHECK_FALSE(steps.has(name));

  CHECK(steps({"show", "file", "show", ".git/config", "--in=folder", "list", "%folder"}).output ==
        "secretsecret. .. file ");
}

TEST_CASE("of the user's home, only plain files are shared") {
  const Steps steps("zynq");
  for (const char* name : {"plain", ".hidden", "folder/file"}) steps.write(name, name);
  const Ran ran =
      steps.in_shell(R"(HOME=$PWD "$@")", {"show", "%plain", "show", "%.hidden", "show", "%folder/file",
                                           "mkdir", "%made", "w", "%made/file", "new"});
  CHECK_THAT(ran.output, Catch::StartsWith("plainaccept: it could not see"));
  CHECK(steps.read("made/file") == "new");
}

TEST_CASE("a program that ends well is told what was hidden, and a variable shares a path", "[sharing]") {
  const Steps steps("zynq");
  steps.write("data", "found");
  const TemporaryFolder in_tmp("/tmp");
  const std::string data = fs::canonical(steps.here / "data"), other = in_tmp.path();
  Description description;
  description.platform = "zynq";
  description.program = steps.program;
  description.args = {"show", "%" + data,   "show", "%" + data + ".absent",
                      "show", "%/dev/zero", "show", "%" + other};
  const TemporaryFolder elsewhere(steps.here);
  const fs::path before = fs::current_path();
  fs::current_path(elsewhere.path());
  const Result hidden = execute(description, {.folder = steps.here / "r", .in_place = true});
  description.variables = {"DATA=" + data};
  const Result shared = execute(description, {.folder = steps.here / "r", .in_place = true});
  fs::current_path(before);

  CHECK(hidden.status == Status::kPassed);
  CHECK_THAT(hidden.hidden_paths, Catch::UnorderedEquals(Words{data, other}));
  REQUIRE(hidden.notes.size() == 3);
  for (const std::string& note : hidden.notes)
    CHECK((note.find("/dev/zero") == note.npos) == note.ends_with("shares it."));
  CHECK(shared.hidden_paths == Words{other});
  CHECK(steps.read("r/stdout.txt") == "found");
}

TEST_CASE("a program in place knows its own path", "[sharing]") {
  const Steps steps("zynq");
  CHECK(steps({"name"}).output == steps.program.native());
  CHECK(steps({"name"}, {"-o", "r"}).output == "steps");
}

TEST_CASE("fchmod changes the file that is open, if it is shared", "[sharing]") {
  const Steps steps("zynq");
  steps.write("first", "");
  REQUIRE_RUNS(steps({"hold", "%first", "rename", "%first", "%moved", "w", "%first", "", "protect"}));
  CHECK(fs::status(steps.here / "moved").permissions() == fs::perms::owner_read);
  CHECK(fs::status(steps.here / "first").permissions() != fs::perms::owner_read);
  CHECK_THAT(steps({"hold", "%..", "protect"}).output, Contains("Permission denied"));
}

TEST_CASE("a lock that would not keep other tests out is refused", "[sharing]") {
  const Steps steps("zynq");
  steps.write("file", "");
  CHECK_THAT(steps({"hold", "file", "lock"}).output, Contains("No lock"));
  REQUIRE_RUNS(steps({"hold", "file", "lock"}, {"-o", "r"}));
}

TEST_CASE("a link that leads out of what is shared cannot be moved", "[sharing]") {
  const Steps steps("zynq");
  for (const char* name : {"../private", "private", "sub/file", "holder/file"}) steps.write(name, name);
  fs::create_symlink("../private", steps.here / "out");
  fs::create_symlink("../../private", steps.here / "holder/out");
  fs::create_symlink("../private", steps.here / "sub/out-once-moved");
  fs::create_symlink("private", steps.here / "in");
  for (const std::string link : {"out", "holder", "sub/out-once-moved"}) {
    CHECK_THAT(steps({"rename", "%" + link, "%next"}).output, Contains("Permission denied"));
    CHECK_FALSE(steps.has("next"));
  }
  REQUIRE_RUNS(steps({"rename", "%in", "%next", "rename", "%sub", "%moved"}));
  CHECK(steps.read("next") == "private");
}

TEST_CASE("an argument may name a file that is too large for the board", "[sharing]") {
  const Steps steps("zynq");
  steps.write("huge", "");
  steps.write("small", "text");
  fs::resize_file(steps.here / "huge", 1'500'000'000);
  CHECK(steps({"size", "huge", "show", "small"}).output == "1500000000 text");
  fs::remove(steps.here / "huge");
}

TEST_CASE("each run has a /tmp of its own") {
  const Steps steps("zynq");
  const Ran ran =
      steps({"list", "%/tmp", "w", "%/tmp/accept-scratch", "text", "show", "%/tmp/accept-scratch"});
  CHECK_THAT(ran.output,
             Catch::StartsWith(". .. text") && Contains("/tmp/accept-scratch, which is not kept"));
  CHECK_FALSE(fs::exists("/tmp/accept-scratch"));
}

TEST_CASE("a program sees its trees and its variables, and its time repeats") {
  const Steps steps("zynq");
  steps.write("source/data", noise(30'000));
  Description description;
  description.platform = "zynq";
  description.program = steps.program;
  description.trees = {steps.here / "source", steps.here / "build"};
  description.variables = {"A=1", "B=two words"};
  description.args = {"variables",
                      "mkdir",
                      "%" + description.trees[1].native(),
                      "region",
                      "copy",
                      "%" + (steps.here / "source/data").native(),
                      "%" + (steps.here / "build/data").native()};
  std::set<double> times;
  for (int round = 0; round < 3; ++round) {
    fs::remove_all(steps.here / "build");
    const Result result = execute(description, {.folder = steps.here / "r", .in_place = true});
    CHECK(steps.read("r/stdout.txt") == "A=1\nB=two words\n");
    CHECK((steps.read("build/data") == noise(30'000)));
    times.insert(result.roi_seconds.value());
  }
  CHECK(times.size() == 1);

  const Project& project = steps_project("zynq");
  REQUIRE_RUNS(project.ctest({"-R", "variables"}));
  CHECK(project.console("variables") == "GAIN=3 01\n");
}

TEST_CASE("two runs at once see each other's files, and lose no counts of coverage") {
  const Steps steps("zynq");
  auto other = std::async(std::launch::async, [&] {
    return steps({"w", "a", "", "await", "b", "count", "%x.gcda", "a", "log", "+"});
  });
  REQUIRE_RUNS(steps({"w", "b", "", "await", "a", "count", "%x.gcda", "a", "log", "+"}));
  REQUIRE_RUNS(other.get());
  CHECK(steps.read("x.gcda") == "100");
  CHECK(steps.read("log") == "++");
}

TEST_CASE("what was written stays after a crash, and a wait for a file times out") {
  const Steps steps("zynq");
  CHECK(steps({"fill", "flushed", "3", "abort"}).status == 134);
  CHECK(steps.read("flushed").size() == 3072);
  CHECK(steps({"await", "absent"}, {"-t", "0.0002"}).status == 124);
}

TEST_CASE("a board on a serial line changes each file once, whatever byte is lost") {
  using lab::Fault;
  const bool over_ssh = GENERATE(false, true);
  CAPTURE(over_ssh);
  const Steps steps("zynq");
  lab::Lab lab(build_folder(), {.ssh = over_ssh});
  const auto in_lab = [&](const Words& command) { return run({command, steps.here, lab.environment()}); };
  steps.write("data", noise(9000));
  const Words command = steps.command({"a", "%log", "+", "copy", "%data", "%copy"}, {});
  if (over_ssh) REQUIRE_RUNS(in_lab({accept_program(), "hold"}));
  REQUIRE_RUNS(in_lab(command));
  std::string log = "+";
  for (const Fault fault :
       {Fault::kLostByte, Fault::kGarbledByte, Fault::kLostAnswerByte, Fault::kGarbledAnswerByte}) {
    fs::remove(steps.here / "copy");
    lab.board().inject(fault, {.at_byte = 5000});
    const Ran ran = in_lab(command);
    CHECK(ran.status == 0);
    CHECK_THAT(ran.output, Contains("not reliable"));
    CHECK(steps.read("log") == (log += "+"));
    CHECK((steps.read("copy") == noise(9000)));
    if (over_ssh) break;
  }
  if (over_ssh) REQUIRE_RUNS(in_lab({accept_program(), "release"}));
}
