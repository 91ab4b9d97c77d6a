// However an experiment is stopped, the same command carries on.
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "fixture.hpp"

using namespace Accept;
using namespace Accept::experiments;
using namespace Accept::tests;

namespace {

constexpr char kPair[] = R"(
  accept_add_benchmark(b SOURCES work.c INPUTS input.txt METRIC mean-relative-error OUTPUT stdout.txt)
  target_compile_definitions(b PRIVATE [[WITH="edit.h"]])
  accept_add_variant(b v DEFINITIONS COST=50))";

void prepare(const Subject& subject, std::string_view code) {
  subject.write("edit.h", code);
  subject.write("input.txt", "");
  REQUIRE_RUNS(subject.configure());
  REQUIRE_RUNS(subject.build());
}

long lines_in(const fs::path& file) {
  return fs::exists(file) ? std::ranges::count(read_file(file), '\n') : 0;
}

long stored_runs(const Subject& subject) {
  long runs = 0;
  for (const fs::directory_entry& key : fs::directory_iterator(subject.binary / "experiment/v1/runs")) {
    for (const fs::directory_entry& file : fs::directory_iterator(key))
      runs += file.is_directory() ? 0 : lines_in(file);
  }
  return runs;
}

}  // namespace

TEST_CASE("killed at 20 random points, an experiment ends with every run once", "[resume]") {
  const Subject subject("kills", "host", kPair);
  prepare(subject, R"(fprintf(fopen("unique.txt", "w"), "%d", getpid());)");
  const std::string marker = fmt::format("ACCEPT_TEST_MARKER={}", getpid());
  const Words environment{marker, "PAUSE=1000"};
  const Words options{"--no-build", "--reps", "200", "--test-reps", "200", "-j2"};
  std::mt19937 random(3);
  for (int kill = 0; kill < 20; ++kill) {
    // The experiment is stopped in its tracks between looks, so that it cannot finish however slow we are.
    const long target = lines_in(subject.marks) + static_cast<long>(random() % 50);
    Process process(subject.command(options, environment));
    for (const Deadline end = after(120); lines_in(subject.marks) < target && !is_past(end);) {
      process.signal(SIGCONT);
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 3000));
      process.signal(SIGSTOP);
    }
    process.signal(SIGKILL);
    REQUIRE(process.wait(after(30)) == SIGKILL);
  }
  CHECK(eventually([&] { return processes_with(marker).empty(); }));
  REQUIRE_RUNS(subject.exp(options, environment));
  CHECK(subject.findings().series.size() == 4);
  check_complete(subject.findings(), 200, 200);
  CHECK(stored_runs(subject) == 800);
  CHECK(lines_in(subject.marks) <= 800 + 20 * 2);  // Only the runs in flight were lost.
  CHECK_FALSE(fs::exists(subject.binary / "experiment/v1/scratch"));
}

TEST_CASE("a run that is disturbed is not stored", "[resume]") {
  const Subject subject("signals", "host", kPair);
  prepare(subject, "");
  const std::string marker = fmt::format("ACCEPT_TEST_MARKER={}", getpid());
  const fs::path gate = subject.source / "gate";
  const Words environment{marker, "GATE=" + gate.native()};
  const auto disturbed = [&](const std::function<void(const Process&)>& disturb,
                             const Words& options = {"--no-build", "-j1"}) {
    write_file(gate, "");
    subject.take_marks();
    const Fd output = memory_file();
    Command command = subject.command(options, environment);
    command.descriptors = {{2, output.get()}};
    Process process(command);
    REQUIRE(eventually([&] { return fs::exists(subject.marks); }));
    disturb(process);
    const std::optional<int> status = process.wait(after(60));
    return Ran{status.value_or(-1), read_all(output.get())};
  };
  const Ran interrupted = disturbed([](const Process& process) { process.signal(SIGINT); });
  CHECK(interrupted.status == 130 << 8);
  CHECK_THAT(interrupted.output, Contains("0/20 runs") && Contains("the same command carries on"));
  disturbed([](const Process& process) { process.signal(SIGKILL); });
  CHECK(eventually([&] { return processes_with(marker).empty(); }));

  const Ran edited = disturbed([&](const Process&) {
    subject.write("input.txt", "edited");
    fs::remove(gate);
  });
  CHECK_THAT(edited.output, Contains("input.txt changed during the experiment"));
  subject.take_marks();

  // Two at once take turns.
  Process first(subject.command({"--no-build"}, environment));
  REQUIRE_RUNS(subject.exp({"--no-build"}, environment));
  CHECK(first.wait(after(60)) == 0);
  CHECK(subject.count_marks() == Counts{{"b", 10}, {"b.v", 10}});

  // --force deletes nothing before it has a new run.
  const Ran forced =
      disturbed([](const Process& process) { process.signal(SIGINT); }, {"--no-build", "-j1", "--force"});
  CHECK_THAT(forced.output, Contains("Carry on without --force"));
  CHECK(stored_runs(subject) == 20);
  fs::remove(gate);
  REQUIRE_RUNS(subject.exp({"--no-build", "--force", "--reps", "2", "--test-reps", "1"}, environment));
  CHECK(stored_runs(subject) == 6);
}

TEST_CASE("after a full disk the same command carries on, and no short output is kept", "[full-disk]") {
  if (unshare(CLONE_NEWNS) != 0 || mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0)
    skip("a small disk needs a mount namespace, which needs root");
  const Subject subject("full disk", "host", kPair);
  prepare(subject, R"(fprintf(fopen("big.txt", "w"), "%30000d", getpid());)");  // It ignores errors.
  const fs::path store = subject.binary / "experiment";
  fs::create_directory(store);
  const Words options{"--no-build", "--reps", "20", "--test-reps", "5"};
  unsigned long flags = 0;
  for (int kilobytes = 4; kilobytes < 1500; kilobytes += 52, flags = MS_REMOUNT) {
    if (mount("tmpfs", store.c_str(), "tmpfs", flags, fmt::format("size={}k", kilobytes).c_str()) != 0)
      skip("tmpfs cannot be mounted here");
    const Ran ran = subject.exp(options);
    REQUIRE(ran.status == 1);
    CHECK_THAT(ran.output, Contains("is full") || Contains("No space left"));
  }
  CHECK(stored_runs(subject) > 30);
  REQUIRE(mount("tmpfs", store.c_str(), "tmpfs", MS_REMOUNT, "size=10m") == 0);
  REQUIRE_RUNS(subject.exp(options));
  check_complete(subject.findings(), 20, 5);
  for (const fs::directory_entry& outputs : fs::directory_iterator(store / "v1/outputs")) {
    CHECK(fs::file_size(outputs.path() / "files/big.txt") == 30000);
    CHECK(read_file(outputs.path() / kConsoleFile) == "100\n");
  }
}
