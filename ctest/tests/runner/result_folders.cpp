// A run never harms a file that is not its own, and never passes without its output.
#include <random>
#include <set>
#include <thread>

#include "file_steps.hpp"
#include "results/owned_files.hpp"
#include "support/time.hpp"

using namespace Accept;
using namespace Accept::tests;

TEST_CASE("a user's file in a result folder is refused by name, before the run") {
  const Steps steps("host");
  const std::string name = GENERATE("stdout.txt", "result.json", "accept_time.txt", "region_ends.txt",
                                    "files/thesis.txt", "files/out.txt", "outside/x");
  if (GENERATE(false, true)) REQUIRE_RUNS(steps({"w", "out.txt", "ours"}, {"-o", "r"}));
  steps.write("r/" + name, "mine");
  const Ran ran = steps({"w", steps.here / "ran", ""}, {"-o", "r"});
  CHECK(ran.status == 1);
  CHECK_THAT(ran.output, Contains("r/" + name + " is in the way"));
  CHECK(steps.read("r/" + name) == "mine");
  CHECK_FALSE(steps.has("ran"));
}

TEST_CASE("a redirection does not make a user's folder look like a result") {
  const Steps steps("host");
  steps.write("files/thesis.txt", "mine");
  CHECK(steps.in_shell(R"("$@" > stdout.txt)", {}, {"-o", "."}).status == 1);
  CHECK(steps.read("files/thesis.txt") == "mine");
  CHECK_FALSE(steps.has(kRecordFile));
}

TEST_CASE("a run replaces all of the last one, and leaves the rest of the folder alone") {
  const Steps steps(GENERATE("host", "zynq"));
  steps.write("r/.work/notes", "mine");
  REQUIRE_RUNS(steps({"mkdir", "d", "w", "d/old", "1", "w", "../old", "1"}, {"-o", "r"}));
  REQUIRE_RUNS(steps({"w", "d", "2"}, {"-o", "r"}));
  CHECK(steps.read("r/files/d") == "2");
  CHECK_FALSE(steps.has("r/outside"));
  CHECK(steps.read("r/.work/notes") == "mine");
}

TEST_CASE("an earlier result can be an input") {
  const Steps steps(GENERATE("host", "zynq"));
  REQUIRE_RUNS(steps({"w", "first", "one"}, {"-o", "r"}));
  CHECK(steps({"show", "r/files/first"}, {"-o", "r"}).output == "one");
  CHECK(steps({"show", steps.here / "r/files/first"}, {"-o", "r"}).output == "one");
  CHECK(steps({"show", "%r/files/first"}, {"-o", "r", "-i", "r/files"}).output == "one");
  CHECK(steps({"show", "%/dev/stdin"}, {"-o", "r", "--stdin", "r/stdout.txt"}).output == "one");
  CHECK_FALSE(steps.has("r/files/first"));

  REQUIRE_RUNS(steps({"w", "first", "two"}, {"-o", "r"}));
  fs::create_directory(steps.here / "links");
  fs::create_symlink("../r/files/first", steps.here / "links/first");
  CHECK(steps({"show", "%links/first"}, {"-o", "r", "-i", "links"}).output == "two");
}

TEST_CASE("a run that is killed at any moment does not stop the next") {
  const Steps steps("host");
  Words many;
  for (int i = 0; i < 200; ++i) many.insert(many.end(), {"w", std::to_string(i), "text"});
  std::mt19937 random(1);
  for (int round = 0; round < 25; ++round) {
    {
      const Process killed({steps.command(many, {"-o", "r"}), steps.here});
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 50));
    }
    REQUIRE_RUNS(steps({"w", "only", "text"}, {"-o", "r"}));
    CHECK(std::distance(fs::recursive_directory_iterator(steps.here / "r"), {}) == 5);
  }
}

TEST_CASE("a result folder without a record is taken over, but not what came after its run") {
  const Steps steps("host");
  REQUIRE_RUNS(steps({"mkdir", "d", "w", "d/old", "1"}, {"-o", "r"}));
  fs::remove(steps.here / "r" / kRecordFile);
  steps.write("older", "mine");
  fs::last_write_time(steps.here / "older", fs::file_time_type::clock::now() - std::chrono::hours(1));
  std::this_thread::sleep_until(after(0.02));  // A tick of the files' clock.
  fs::rename(steps.here / "older", steps.here / "r/files/d/older");
  CHECK_THAT(steps({}, {"-o", "r"}).output, Contains("older is in the way"));
  fs::remove(steps.here / "r/files/d/older");
  REQUIRE_RUNS(steps({}, {"-o", "r"}));
  CHECK(fs::is_empty(steps.here / "r/files"));
}

TEST_CASE("a test that is refused keeps the user's file and loses its verdict") {
  const Project& project = steps_project("host");
  const fs::path folder = project.binary / "results/bench";
  REQUIRE_RUNS(project.ctest({"-R", "bench"}));
  write_file(folder / "files/out.txt", "edited");
  CHECK_THAT(project.ctest({"-R", "bench"}).output, Contains("out.txt is in the way"));
  CHECK(read_file(folder / "files/out.txt") == "edited");
  CHECK_FALSE(fs::exists(folder / kResultFile));
  fs::remove(folder / "files/out.txt");
  REQUIRE_RUNS(project.ctest({"-R", "bench"}));
}

TEST_CASE("no two names share a place in a result folder") {
  std::set<fs::path> names{""}, places;
  for (int depth = 0; depth < 4; ++depth) {
    for (const fs::path& folder : std::set(names)) {
      for (const char* part : {"/", "..", "up", "_up", "root", "outside"})
        names.insert((folder / part).lexically_normal());
    }
  }
  std::erase_if(names,
                [](const fs::path& name) { return !name.has_filename() || name.native().ends_with('.'); });
  for (const fs::path& name : names) places.insert(stored_path_of(name));
  CHECK(places.size() == names.size());
}

TEST_CASE("text that cannot be written is an error") {
  const Steps steps(GENERATE("host", "zynq"));
  const Ran ran = steps.in_shell(R"("$@" > /dev/full)", {"print", "1"});
  CHECK(ran.status == 1);
  CHECK_THAT(ran.output, Contains("cannot write standard output: No space left"));
}

TEST_CASE("a program that met a full disk does not pass") {
  if (run({{"unshare", "-Urm", "true"}}).status != 0) {
    WARN("this needs user namespaces");
    return;
  }
  const Steps steps(GENERATE("host", "zynq"));
  fs::create_directory(steps.here / "small");
  const std::string on_small_disk =
      R"(unshare -Urm sh -c 'mount -t tmpfs -o size=64k none small && cd small && "$@"' sh "$@")";
  REQUIRE_RUNS(steps.in_shell(on_small_disk, {"fill", "f", "8"}, {"-o", "r"}));
  for (const auto& [words, options] : std::vector<std::pair<Words, Words>>{
           {{"fill", "f", "99"}, {"-o", "r"}}, {{"print", "99"}, {"-o", "r"}}, {{"fill", "f", "99"}, {}}}) {
    const Ran ran = steps.in_shell(on_small_disk, words, options);
    CHECK(ran.status != 0);
    CHECK_THAT(ran.output, Contains("is full") || Contains("No space left"));
  }
}

TEST_CASE("a huge file is refused by name and limit") {
  Steps steps("zynq");
  const std::string capped = R"(ulimit -v 4000000; "$@")";
  steps.write("huge", read_file(steps.program));
  fs::resize_file(steps.here / "huge", 10ULL << 30);
  const auto name = Contains("huge"), limit = Contains("1024.0 MiB");
  for (const char* option : {"--data", "--stdin", "-i"})
    CHECK_THAT(steps.in_shell(capped, {}, {option, "huge", "-o", "r"}).output, name && limit);
  steps.program = steps_project("host").binary / "steps";
  CHECK_THAT(steps.in_shell(capped, {}, {"--data", "huge"}).output,
             Contains("huge is larger than the limit"));
  steps.program = steps.here / "huge";
  CHECK_THAT(steps.in_shell(capped, {}).output, name && limit);
  fs::remove(steps.program);
  CHECK_THROWS_WITH(read_file("/dev/zero", 100'000), Contains("/dev/zero") && Contains("100000 bytes"));
}
