#include "bench.hpp"

namespace Accept::tests {
namespace {

const std::pair<const std::string, std::string> kEveryRun{"power.every_run", "true"};

TEST_CASE("Recovery escalates, then sets the board aside and uses another", "[power]") {
  Bench bench({.boards = 2});
  bench.hold();
  bench.board(0).inject(Fault::kGarbledByte, {.times = -1, .at_byte = 65});
  const Outcome outcome = bench.require_pass({"--bitstream", bench.design()});
  CHECK(outcome.result.board == "lab2");
  CHECK(outcome.result.logs.size() == 5);
  CHECK_THAT(outcome.output, Contains("Setting that board aside"));
  CHECK(bench.resets(0) == Words{"system reset", "processor reset",  // The first try.
                                 "processor reset",                  //
                                 "system reset", "processor reset",  //
                                 "off", "system reset", "processor reset"});
  CHECK(bench.count("program") == 3);
  CHECK(bench.require_pass().result.board == "lab2");
  CHECK(bench.count("start", 0) == 4);
}

TEST_CASE("When every board fails there is a rig error, and no emulator steps in", "[power]") {
  Bench bench({.boards = 2, .wemo = false});
  for (const int board : {0, 1}) bench.board(board).inject(Fault::kHungBus);
  const Outcome outcome = bench.run("status");
  CHECK(outcome.status == 125);
  CHECK(outcome.result.status == Status::kRigError);
}

TEST_CASE("The power is left alone, unless a setting cycles it before every run", "[power]") {
  const bool every_run = GENERATE(false, true);
  Bench bench({.keys = {{"power.every_run", every_run ? "true" : ""}}});
  bench.hold();
  bench.require_pass();
  bench.require_pass();
  CHECK(bench.count("off") == (every_run ? 2 : 0));
}

TEST_CASE("A board that takes one load for each power cycle works with a switch", "[power]") {
  const bool wemo = GENERATE(true, false);
  Bench bench({.wemo = wemo});
  bench.board().inject(Fault::kOneLoad, {.times = -1});
  bench.hold();
  bench.require_pass();
  if (wemo) {
    bench.require_pass();
  } else {
    CHECK_THAT(bench.run("status").result.reason, Contains("Give the board a power cycle"));
  }
}

TEST_CASE("A port that vanishes with the power is awaited", "[power]") {
  SECTION("and comes back as another pty after 2 s") {
    Bench bench({.wiring = {.port_delay = 2}, .keys = {kEveryRun, {"power.on_seconds", "60"}}});
    const fs::path before = fs::canonical(bench.board().serial_port);
    bench.require_pass();
    CHECK(fs::canonical(bench.board().serial_port) != before);
    CHECK(bench.count("off") == 1);
  }
  SECTION("and is named if it never does") {
    Bench bench({.wiring = {.port_delay = 1e6}, .keys = {kEveryRun, {"power.on_seconds", "0.1"}}});
    CHECK_THAT(bench.run("status").result.reason, Contains(bench.board().serial_port.native()));
  }
}

TEST_CASE("So is a chip that answers on JTAG only a while after power-on", "[power]") {
  Bench bench({.wiring = {.boot_delay = 1}, .keys = {kEveryRun, {"power.on_seconds", "60"}}});
  bench.require_pass();
  CHECK(bench.count("off") == 1);
}

TEST_CASE("Power that fails in a run is a rig error, not a timeout, even if the port stays", "[power]") {
  Bench bench({.wiring = {.port_needs_power = GENERATE(true, false)}});
  bench.board().inject(Fault::kPowerLoss, {.at_byte = 90});
  CHECK_THAT(bench.require_pass({"-t", "0.01"}, std::string(100, 'x')).output,
             Contains("went away") || Contains("could not reach the board after the run"));
  CHECK(bench.count("on") == 1);
}

TEST_CASE("A Wemo that moves to another port between off and on is found", "[power]") {
  using Move = lab::WemoSwitch::Move;
  Bench bench({.keys = {kEveryRun}});
  const std::string before = bench.wemo().address();
  bench.wemo().move = GENERATE(Move::kAndRefuse, Move::kAndStall);
  bench.require_pass();
  CHECK(bench.wemo().address() != before);
  bench.require_pass();  // By a new process, whose boards file still has the old port.
  CHECK(bench.count("on") == 2);
}

TEST_CASE("A Wemo that says 200 and keeps its state is a power error, and nothing is loaded", "[power]") {
  Bench bench({.keys = {kEveryRun}});
  bench.wemo().is_stuck = true;
  CHECK_THAT(bench.run("status").result.reason, Contains("was told to turn off and did not"));
  CHECK(bench.board().events().empty());
}

TEST_CASE("A Wemo may say Error for a state that it has, and 8|... for on", "[power]") {
  Bench bench;
  bench.wemo().is_insight = true;
  bench.require_pass();
  bench.board().set_power(false);
  bench.require_pass();
}

TEST_CASE("Any two commands can be the switch", "[power]") {
  const fs::path log = fresh_folder("power commands") / "log";
  const auto command = [&](const std::string& script) {
    return "['sh', '-c', '" + script + "', '" + log.native() + "']";
  };
  const std::string off = GENERATE(R"(echo off >> "$0")", "echo no such relay; exit 4");
  Bench bench({.wemo = false,
               .keys = {kEveryRun,
                        {"power.off_seconds", "0"},
                        {"power.on", command(R"(echo on >> "$0")")},
                        {"power.off", command(off)}}});
  if (off.starts_with("echo off")) {
    bench.require_pass();
    CHECK(read_file(log) == "off\non\n");
  } else {
    CHECK_THAT(bench.run("status").result.reason, Contains("no such relay") && Contains("exit status 4"));
    CHECK(bench.board().events().empty());
  }
}

}  // namespace
}  // namespace Accept::tests
