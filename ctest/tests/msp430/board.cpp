// The path to an MSP430 board, against a stand-in: the real mspdebug on its simulator, with the UART on a
// pty.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <future>
#include <thread>

#include "lab/serial_line.hpp"
#include "lab/ssh_server.hpp"
#include "msp430/programs.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

class StandInBoard {
 public:
  explicit StandInBoard(const std::string& keys = "") {
    fs::copy(source_folder() / "ctest/tests/msp430/stand_in_probe.py", folder / "mspdebug");
    write_file(folder / "settings.sh", fmt::format("export REAL_MSPDEBUG=$(type -P mspdebug) PATH={}:$PATH\n",
                                                   shell_quoted(folder.native())));
    write_file(folder / "boards.toml", fmt::format(R"([board.pad]
model = "MSP430FR5969"
loader = "mspdebug"
serial = "{0}/port"
settings = "{0}/settings.sh"
emulated = true
{1}
)",
                                                   folder.native(), keys));
    mkfifo((folder / "uart").c_str(), 0600);
    line_.plug_in();
    relay_ = std::jthread([this, uart = open_file(folder / "uart", O_RDWR)](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (wait_for_input({uart.get()}, after(0.005)) >= 0) line_.send(read_some(uart.get()));
        line_.flush(false);
      }
    });
  }

  Outcome run_endings(const std::string& ending, const std::string& result = "result") const {
    return run_msp430(folder / result, "endings", {"--timeout", "0.2", "--", ending}, environment);
  }

  const fs::path folder = fresh_folder("msp430 board");
  std::vector<std::string> environment{"ACCEPT_BOARDS=" + (folder / "boards.toml").native(),
                                       "LD_LIBRARY_PATH=" + (build_folder() / "lib/accept").native(),
                                       "LD_PRELOAD=libaccept-pty.so"};

 private:
  lab::SerialLine line_{folder / "port"};
  std::jthread relay_;
};

}  // namespace

TEST_CASE("A program runs on an MSP430 board through mspdebug's driver", "[board]") {
  const StandInBoard board("driver = \"ezfet\"\ncable = \"A1 $B\"");
  const Outcome outcome = board.run_endings("arguments");
  CHECK(outcome.board == "pad");
  CHECK(outcome.console == " 2 42 -1\ndestroyed\n");
  CHECK(read_file(board.folder / "calls") == "-n -q -s A1 $B ezfet\n");
  CHECK_THAT(board.run_endings("assert").reason, Contains("assertion failed"));

  const Outcome asleep = board.run_endings("sleep");
  CHECK(asleep.status == Status::kTimeout);
  CHECK(asleep.backtrace.size() == 1);
}

TEST_CASE("One mspdebug serves all the tests of a CTest run", "[board]") {
  const StandInBoard board;
  REQUIRE_RUNS(run({{"ctest", "--output-on-failure", "-j3", "-FA", "accept.built", "-R",
                     "^(library|sscanf|functions-float)$"},
                    msp430_build(),
                    board.environment}));
  CHECK(load_result(msp430_build() / "results/sscanf").board == "pad");
  CHECK(read_file(board.folder / "calls") == "-n -q tilib\n");
}

TEST_CASE("Two runs take turns on one MSP430 board", "[board]") {
  const StandInBoard board;
  std::future<Ran> other = std::async(std::launch::async, [&] {
    return run({{accept_program(), "run", msp430_build() / "small", "-o", board.folder / "other"},
                {},
                board.environment});
  });
  const Outcome second = board.run_endings("status");
  REQUIRE_RUNS(other.get());
  const Result first = load_result(board.folder / "other");
  CHECK(second.exit_code == 3);
  CHECK((first.ended <= second.started || second.ended <= first.started));
}

TEST_CASE("An MSP430 board is reached over ssh", "[board]") {
  StandInBoard board(
      fmt::format("ssh = \"{}\"\nssh_accept = \"{}\"", lab::kLabHost, accept_program().native()));
  const TemporaryFolder keys;  // ssh cannot pass a path with a space on to its jump host.
  const lab::SshServer server(keys.path(), {board.environment[1], board.environment[2]});
  write_file(board.folder / "bin/ssh", fmt::format("#!/bin/sh\nPATH=${{PATH#*:}} exec ssh -F {} \"$@\"\n",
                                                   shell_quoted(server.client_config.native())));
  fs::permissions(board.folder / "bin/ssh", fs::perms::owner_all);
  board.environment = {board.environment[0],
                       fmt::format("PATH={}/bin:{}", board.folder.native(), std::getenv("PATH"))};
  const Outcome outcome = board.run_endings("status");
  CAPTURE(outcome.reason);
  CHECK(outcome.exit_code == 3);
  CHECK(server.logins == 1);
}

TEST_CASE("A missing probe is a rig error in mspdebug's words", "[board]") {
  const StandInBoard board;
  write_file(board.folder / "unplugged", "");
  const Outcome outcome = board.run_endings("status");
  CHECK(outcome.status == Status::kRigError);
  CHECK_THAT(outcome.reason, Contains("unable to find a device") && Contains("`driver` and `cable`"));
}

TEST_CASE("An MSP430 board takes only the keys that suit it", "[board]") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {"ps7_init = \"a.tcl\"", "unknown key \"ps7_init\""},
      {"baud = 921600", "to 500000"},
      {"driver = \"--help\"", "driver must be one of mspdebug's"},
  }));
  const StandInBoard board(keys);
  CHECK_THAT(run({{accept_program(), "boards"}, {}, board.environment}).output,
             Contains("boards.toml:7: ") && Contains(message));
}
