#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <future>

#include "bench.hpp"
#include "boards/lock.hpp"

namespace Accept::tests {
namespace {

TEST_CASE("Under ctest -j4 a hung loader and its child are ended, and the tests take turns", "[sharing]") {
  Bench bench({.keys = {{"load_timeout", "3"}}});
  bench.board().inject(Fault::kHungLoader);
  const fs::path folder = fresh_folder("hung loader");
  std::string tests =
      fmt::format("add_test(open [[{}]] hold)\nset_tests_properties(open PROPERTIES FIXTURES_SETUP board)\n",
                  accept_program().native());
  // Each waits far longer, for the board and for its load, than it may run.
  for (const char* const name : {"a", "b", "c", "d"}) {
    tests += fmt::format(
        "add_test({0} [[{1}]] run -t 0.01 -o {0} [[{2}]] -- arguments {0})\n"
        "set_tests_properties({0} PROPERTIES FIXTURES_REQUIRED board)\n",
        name, accept_program().native(), zynq_program("arguments").native());
  }
  write_file(folder / "CTestTestfile.cmake", tests);
  const Ran ran = run({{"ctest", "-j4", "-V"}, folder, bench.environment()});
  INFO(ran.output);
  REQUIRE(ran.status == 0);
  CHECK_THAT(ran.output, Contains("(see load_timeout)"));

  std::map<double, double> spans;
  for (const std::string name : {"a", "b", "c", "d"}) {
    CHECK(read_file(folder / name / kConsoleFile) == "<" + name + ">");
    spans[load_result(folder / name).started] = load_result(folder / name).ended;
  }
  CHECK(std::ranges::adjacent_find(spans, [](auto& one, auto& next) { return one.second > next.first; }) ==
        spans.end());
  CHECK(eventually([&] { return bench.processes().empty(); }));
}

TEST_CASE("Waiting says who holds the board, under any name, and the lock dies with them", "[sharing]") {
  Bench bench;
  const EndlessRun holder(bench);
  REQUIRE(eventually([&] { return bench.count("start") == 1; }));
  const std::string who = fmt::format("held by {} (process ", getpwuid(geteuid())->pw_name);
  CHECK_THAT(bench.accept({"boards"}).output, Contains(who));
  CHECK_THAT(bench.accept({"doctor"}).output, Contains("not opened"));

  // Another user's file has its own names for the board and the port.
  const fs::path theirs = bench.folder() / "theirs.toml", port = bench.board().serial_port;
  write_file(theirs, replace_all(replace_all(read_file(bench.boards_file()), "board.lab1", "board.mine"),
                                 port.native(), fs::canonical(port).native()));
  const Fd notes = open_file(bench.folder() / "notes", O_WRONLY | O_CREAT);
  Process waiter({{accept_program(), "run", "--boards", theirs, zynq_program("status"), "--", "status"},
                  {},
                  bench.environment(),
                  {{2, notes.get()}}});
  CHECK(eventually(
      [&] { return read_file(bench.folder() / "notes").find("mine is " + who) != std::string::npos; }));
  CHECK(bench.count("connect") == 1);
  holder.process.signal(SIGKILL);
  CHECK(waiter.wait(after(120)) == 3 << 8);
  CHECK(eventually([&] { return bench.processes().empty(); }));
}

TEST_CASE("The lock holds against another user of the machine", "[users]") {
  if (geteuid() != 0) skip("only root can be another user");
  Bench bench;
  const EndlessRun holder(bench);
  REQUIRE(eventually([&] { return bench.count("start") == 1; }));
  // They can read none of our files, and need none.
  const TemporaryFolder theirs;
  fs::permissions(theirs.path(), fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add);
  fs::copy_file(accept_program(), theirs.path() / "accept");
  write_file(theirs.path() / "boards.toml",
             fmt::format("[board.mine]\nmodel = 'zc702'\nloader = 'xmd'\nserial = '{}'\n",
                         bench.board().serial_port.native()));
  CHECK_THAT(run({{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "./accept", "boards",
                   "--boards", "boards.toml"},
                  theirs.path()})
                 .output,
             Contains("held by root"));
}

TEST_CASE("The lock holds in another network namespace", "[containers]") {
  if (run({{"unshare", "-rn", "true"}}).status != 0) skip("this user may not make a network namespace");
  Bench bench;
  const auto list_from_container = [&] {
    return run({{"unshare", "-rn", accept_program(), "boards"}, {}, bench.environment()}).output;
  };
  const EndlessRun holder(bench);
  REQUIRE(eventually([&] { return bench.count("start") == 1; }));
  CHECK_THAT(list_from_container(), Contains("held by a process in another container"));
  holder.process.signal(SIGKILL);
  CHECK(eventually([&] { return list_from_container().ends_with("free\n"); }));
}

TEST_CASE("Locks that share no socket meet at the port, also after it has come back", "[sharing]") {
  // A plain file stands in for the port, and its two names give the locks different sockets.
  const fs::path folder = fresh_folder("port lock");
  BoardConfig here, there;
  here.loader = there.loader = "xmd";
  here.serial = folder / "here";
  there.serial = folder / "there";
  const auto plug_in = [&] {
    for (const std::string& name : {here.serial, there.serial}) fs::remove(name);
    write_file(here.serial, "");
    fs::create_hard_link(here.serial, there.serial);
  };
  plug_in();
  BoardLock ours(here), theirs(there);
  REQUIRE(ours.try_take());
  CHECK_FALSE(theirs.try_take());

  Pipe stop;
  auto asked = std::async(std::launch::async, [&] { return ours.wait_until_asked(stop.read.get()); });
  eventually([&] {
    return !theirs.holder(true).empty() &&
           asked.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
  stop.write = {};
  CHECK(asked.get());

  plug_in();
  REQUIRE(theirs.try_take());
  CHECK_FALSE(ours.try_lock_port());
  theirs.release();
  CHECK(ours.try_lock_port());
}

TEST_CASE("An idle board stays open until another process waits for it", "[sharing]") {
  Bench bench({.boards = 2});
  bench.hold();
  CHECK(bench.require_pass().result.board == "lab1");
  // With a file of its own it is not the holder's client. It takes a free board before it asks for one.
  fs::copy_file(bench.boards_file(), bench.folder() / "theirs.toml");
  CHECK(bench.require_pass({"--boards", bench.folder() / "theirs.toml"}).result.board == "lab2");
  bench.require_pass();
  CHECK(bench.count("connect") == 1);

  bench.require_pass({"--boards", bench.folder() / "theirs.toml", "--board", "lab1"});
  bench.require_pass({"--board", "lab1"});
  CHECK(bench.count("connect") == 3);
  CHECK(bench.count("cable in use") == 0);
}

TEST_CASE("The boards of a pool run side by side, and a name or model picks among them", "[sharing]") {
  Bench bench({.boards = 2});
  bench.hold();
  const EndlessRun first(bench);
  REQUIRE(eventually([&] { return bench.count("start") == 1; }));
  CHECK(bench.require_pass({"--board", "ZC702"}).result.board == "lab2");
  CHECK_THAT(bench.run("status", {"--board", "zedboard"}).result.reason,
             Contains("There are: lab1 (zc702), lab2 (zc702)"));
}

TEST_CASE("A run that is killed in a hung load frees the holder's board at once", "[sharing]") {
  Bench bench({.keys = {{"load_timeout", "86400"}}});
  bench.hold();
  bench.board().inject(Fault::kHungLoader);
  {
    const EndlessRun killed(bench);
    REQUIRE(eventually([&] { return !bench.board().fault_counts().empty(); }));
  }
  bench.require_pass();
}

}  // namespace
}  // namespace Accept::tests
