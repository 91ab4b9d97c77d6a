// `accept launch`, CMake's cross-compiling emulator. To its caller it is the program itself: it prints only
// the program's text, exits with its status, and dies of a signal if the program did not exit. CTest inverts
// or ignores a status, but never a signal.
#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>

#include "boards/holder.hpp"
#include "cli/commands.hpp"
#include "runs/platform.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

// cmake/internal/launcher.cmake and ctest_hooks.cmake set these.
constexpr char kStateFolder[] = "CMakeFiles/accept";
constexpr char kConfiguringVariable[] = "ACCEPT_CONFIGURING", kTestingVariable[] = "ACCEPT_TESTING";
constexpr char kTimeoutVariable[] = "ACCEPT_TEST_TIMEOUT", kWillFailVariable[] = "ACCEPT_TEST_WILL_FAIL";
constexpr std::string_view kPassPrefix = "ACCEPT_PASS_";
constexpr char kTimeoutLine[] = "accept: the test's TIMEOUT has passed\n";

struct LaunchOptions {
  std::string build_folder;
  bool lacks_runtime = false;  // By the target property ACCEPT_NO_RUNTIME.
};

// The CMake, build tool or CTest that we run under, perhaps through scripts.
struct Owner {
  int id = 0;
  int test = 0;  // Under CTest, the process that it started.
};

Owner find_owner() {
  if (std::getenv(kConfiguringVariable)) return {.id = getppid()};
  for (int child = getpid(), id = getppid(); id > 0;) {
    std::string status;  // "id (name) state parent ..."
    std::getline(std::ifstream(fmt::format("/proc/{}/stat", id)), status);
    const std::size_t begin = status.find('(') + 1, end = status.rfind(") ");
    if (end == status.npos) break;
    const std::string name = status.substr(begin, end - begin);
    if (name == "ctest") return {id, std::getenv(kTestingVariable) ? child : 0};
    if (name == "ninja" || name == "make" || name == "gmake") return {.id = id};
    child = std::exchange(id, std::stoi(status.substr(end + std::size(") S"))));
  }
  return {};
}

// The test's own variables are the program's. We go back to CTest's values, so that a test's HOME or PATH
// does not hide the boards file or QEMU.
std::vector<std::string> take_test_variables(const Owner& owner) {
  std::vector<std::string> variables, names;
  for (const std::string& marker : own_environment()) {
    if (!marker.starts_with(kPassPrefix)) continue;
    const std::string name = marker.substr(kPassPrefix.size(), marker.find('=') - kPassPrefix.size());
    if (const char* const value = std::getenv(name.c_str()))
      variables.push_back(fmt::format("{}={}", name, value));
    if (!name.starts_with("ACCEPT_")) names.push_back(name);
  }
  if (names.empty() || !owner.id) return variables;
  std::ifstream original(fmt::format("/proc/{}/environ", owner.id));
  for (const std::string& name : names) unsetenv(name.c_str());
  for (std::string variable; std::getline(original, variable, '\0');) {
    const std::string name = variable.substr(0, variable.find('='));
    if (std::ranges::count(names, name) > 0) setenv(name.c_str(), &variable[name.size() + 1], 1);
  }
  return variables;
}

// What the owner was given is not meant for the program.
bool has_own_input(const Owner& owner) {
  struct stat ours {};
  struct stat owners {};
  if (fstat(STDIN_FILENO, &ours) != 0 || !(S_ISREG(ours.st_mode) || S_ISFIFO(ours.st_mode))) return false;
  return stat(fmt::format("/proc/{}/fd/0", owner.id).c_str(), &owners) != 0 ||
         std::pair(ours.st_dev, ours.st_ino) != std::pair(owners.st_dev, owners.st_ino);
}

double test_timeout() {
  const char* const seconds = std::getenv(kTimeoutVariable);
  return seconds ? std::clamp(std::strtod(seconds, nullptr), 0.0, 1e6) : 0;
}

bool is_for_a_board(const fs::path& program) {
  std::error_code absent;
  return fs::is_regular_file(program, absent) &&
         read_some(open_file(program, O_RDONLY).get()).starts_with(ELFMAG) && platform_of(program).boards();
}

// For a test whose command did not exist yet when CTest read its files.
[[noreturn]] void become_host_program(std::vector<std::string> command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  alarm(static_cast<unsigned>(std::ceil(test_timeout())));
  unsetenv(kTimeoutVariable);
  execv(arguments[0], arguments.data());
  execvp(arguments[0], arguments.data());
  fail("cannot start {}: {}", command[0], std::strerror(errno));
}

Result run_on_board(const LaunchOptions& options, const std::vector<std::string>& command, const Owner& owner,
                    const Listener& listener) {
  const fs::path state = fs::path(options.build_folder) / kStateFolder;
  Description d;
  describe_command(command.front(), {command.begin() + 1, command.end()}, d);
  if (const auto test = description_of_program(d.program)) d.cosimulator = test->cosimulator;
  d.boards_file = read_file(state / "boards.txt");
  std::ifstream trees(state / "trees.txt");
  for (std::string tree; std::getline(trees, tree);) d.trees.emplace_back(tree);
  d.timeout = test_timeout();
  d.variables = take_test_variables(owner);
  if (options.lacks_runtime) {
    d.silence = kSilenceSeconds;
    if (d.timeout == 0) d.timeout = Description().timeout;  // It may never print.
  } else if (has_own_input(owner)) {
    d.standard_input = "/dev/stdin";
  }

  const TemporaryFolder scratch(state);
  const std::unique_ptr<Rig> rig = owner.id ? open_held_rig(d.boards_file, owner.id) : nullptr;
  Result result = execute(d, {.folder = scratch.path(),
                              .rig = rig.get(),
                              .listener = listener,
                              .folder_is_scratch = true,
                              .in_place = true});
  write_or_fail(STDOUT_FILENO, read_file(scratch.path() / kConsoleFile), "standard output");
  return result;
}

void append_to(const fs::path& file, std::string_view text) { std::ofstream(file, std::ios::app) << text; }

[[noreturn]] void die_of(int signal) {
  prctl(PR_SET_DUMPABLE, 0);
  std::raise(signal);
  std::abort();
}

void launch(const LaunchOptions& options, const std::vector<std::string>& command) {
  if (command.empty()) fail("name the program to run");
  const Owner owner = find_owner();
  std::string notes;
  Listener listener = terminal_listener();
  listener.note = [&](std::string_view note) {
    notes += fmt::format("accept: {}\n", note);
    append_to(fs::path(options.build_folder) / "accept-notes.log",
              fmt::format("{}: {}\n", command.front(), note));
  };

  Status status = Status::kRigError;
  try {
    if (!is_for_a_board(command.front())) become_host_program(command);
    const Result result = run_on_board(options, command, owner, listener);
    print_remarks(result, listener);
    // On the host, the program would have found what was hidden from it.
    const bool is_in_doubt = !result.hidden_paths.empty();
    if (is_plain_exit(result) && !(is_in_doubt && std::getenv(kWillFailVariable))) {
      if (is_in_doubt) write_all(STDERR_FILENO, notes);
      _exit(result.exit_code.value_or(0));
    }
    // A failure with no exit code is a refusal: the program has not run.
    if (result.status != Status::kFailed || result.exit_code) status = result.status;
  } catch (const std::exception& error) {
    listener.note(error.what());
  }

  write_all(STDERR_FILENO, notes);
  if (status == Status::kTimeout && owner.test) {
    // TIMEOUT_AFTER_MATCH now makes CTest kill us, and report a time-out.
    write_all(STDERR_FILENO, fmt::format("\n{}", kTimeoutLine));
    std::this_thread::sleep_until(after(5));
  }
  if (status != Status::kRigError) {
    // A wrapper would turn the signal into a status, which WILL_FAIL inverts.
    if (owner.test && owner.test != getpid() && std::getenv(kWillFailVariable)) kill(owner.test, SIGKILL);
    die_of(SIGABRT);
  }
  // A configure check or a test's script would take this for the program's own failure.
  if (const char* const errors = std::getenv(kConfiguringVariable)) append_to(errors, notes);
  if (owner.test) kill(owner.test, SIGKILL);
  die_of(SIGKILL);
}

}  // namespace

void add_launch_command(CLI::App& app, const std::vector<std::string>& passed_on) {
  const auto options = std::make_shared<LaunchOptions>();
  CLI::App* const command = app.add_subcommand("launch")->group("");
  command->add_option("build-folder", options->build_folder)->required();
  command->add_flag("--no-runtime", options->lacks_runtime);
  command->callback([options, &passed_on] { launch(*options, passed_on); });
}

}  // namespace Accept
