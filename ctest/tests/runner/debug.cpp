#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "platforms/zynq/emulator.hpp"
#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

// `accept debug` of the program "status", on a free port.
class DebugServer {
 public:
  DebugServer()
      : process_({.arguments = {accept_program(), "debug", zynq_program("status"), "--port", "0"},
                  .descriptors = {{1, output_.get()}, {2, output_.get()}}}) {
    REQUIRE(eventually([&] { return output().ends_with("'\n"); }));
    port_ = std::stoi(output().substr(output().rfind(':') + 1));
  }

  std::string output() const { return read_file(fmt::format("/proc/self/fd/{}", output_.get())); }

  std::string run_gdb(const std::vector<std::string>& commands) const {
    Command gdb{{"gdb-multiarch", "-batch", "-nx", zynq_program("status"), "-ex",
                 fmt::format("target remote 127.0.0.1:{}", port_)}};
    for (const std::string& command : commands) gdb.arguments.insert(gdb.arguments.end(), {"-ex", command});
    return run(gdb, 60).output;
  }

  // Connects and asks for a word of memory.
  Fd ask() const {
    Fd client(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}, {}};
    if (connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return {};
    const std::string request = zynq::gdb_packet("m8000000,4");
    send(client.get(), request.data(), request.size(), MSG_NOSIGNAL);
    return client;
  }

  Process& process() { return process_; }

 private:
  Fd output_ = memory_file();
  Process process_;
  int port_ = 0;
};

bool holds_for_another_user(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) _exit(setuid(65534) == 0 && check() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

}  // namespace

TEST_CASE("accept debug serves GDB, stopped at main with the test's arguments", "[debug]") {
  DebugServer server;
  CHECK_THAT(server.output(), Contains("-ex 'target remote 127.0.0.1:"));
  CHECK_THAT(
      server.run_gdb({"info symbol $pc", "print ((char**)$r1)[1]", "break puts", "continue", "continue"}),
      Contains("main in section") && Contains("\"status\"") && Contains("Breakpoint 1, puts") &&
          Contains("exited with code 03"));
  CHECK(server.process().wait(after(30)) == 0);
  CHECK_THAT(server.output(), Contains("about to return 3"));
}

TEST_CASE("accept debug refuses another user, and goes on waiting for its own", "[debug-owner]") {
  if (geteuid() != 0) skip("only root can be another user");
  DebugServer server;
  CHECK(holds_for_another_user([&] {
    const Fd client = server.ask();
    return client && wait_for_input({client.get()}, after(30)) >= 0 && read_some(client.get()).empty();
  }));
  CHECK_THAT(server.output(), Contains("Refused a connection from") && Contains("user 65534"));

  // The kernel lists a socket that was closed before the server looked as root's.
  server.process().signal(SIGSTOP);
  siginfo_t stopped{};
  waitid(P_PID, server.process().id(), &stopped, WSTOPPED | WEXITED | WNOWAIT);
  CHECK(holds_for_another_user([&] { return static_cast<bool>(server.ask()); }));
  server.process().signal(SIGCONT);

  CHECK_THAT(server.run_gdb({"continue"}), Contains("exited with code 03"));
  CHECK_THAT(server.output(), Contains("could not be identified"));
}
