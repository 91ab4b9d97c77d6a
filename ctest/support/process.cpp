#include "support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "support/error.hpp"
#include "support/file_watch.hpp"

namespace Accept {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size());
  std::ranges::transform(strings, pointers.begin(),
                         [](const auto& text) { return const_cast<char*>(text.c_str()); });
  return pointers;
}

int spawn(const Command& command, int group) {
  std::vector<char*> arguments = pointers_to(command.arguments),
                     environment = pointers_to(command.environment);
  arguments.push_back(nullptr);
  const std::vector<std::string> inherited = command.inherited ? *command.inherited : own_environment();
  for (char* const variable : pointers_to(inherited)) {
    const std::string_view name(variable, std::strcspn(variable, "=") + 1);
    if (std::ranges::none_of(command.environment,
                             [&](const auto& given) { return given.starts_with(name); })) {
      environment.push_back(variable);
    }
  }
  environment.push_back(nullptr);

  // Copies out of the way first, since one handover's number may be another's source.
  std::vector<Fd> copies;
  for (const auto& handover : command.descriptors) {
    copies.emplace_back(checked(fcntl(handover.fd, F_DUPFD_CLOEXEC, 100), "copy a file descriptor"));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  for (std::size_t i = 0; i < copies.size(); ++i) {
    posix_spawn_file_actions_adddup2(&actions, copies[i].get(), command.descriptors[i].as);
  }
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setpgroup(&attributes, group);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  int pid = 0, error = 0;
  const auto start = [&] {
    error = posix_spawnp(&pid, arguments[0], &actions, &attributes, arguments.data(), environment.data());
  };
  command.watch ? command.watch->start(start) : start();
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error) fail("cannot start {}: {}", command.arguments[0], std::strerror(error));
  return pid;
}

// A guard kills `victim`, as kill(2) understands that, when the pipe that only we hold closes.
int start_guard(int victim, int signal, const fs::path& scratch, Fd& lifeline) {
  constexpr char kGuard[] = R"(read _; [ -z "$1" ] || rm -rf -- "$1"; kill "-$3" "$2")";
  Pipe pipe;
  lifeline = std::move(pipe.write);
  return spawn({.arguments = {"/bin/sh", "-c", kGuard, "accept-guard", scratch, std::to_string(victim),
                              std::to_string(signal)},
                .descriptors = {{0, pipe.read.get()}}},
               0);
}

}  // namespace

// The leader ends at once and is not reaped, so the group outlasts every kill. Its guard stays outside it.
ProcessGroup::ProcessGroup() : leader_(spawn({{"/bin/sh", "-c", ":"}}, 0)) {
  guard_ = start_guard(-leader_, SIGKILL, {}, lifeline_);
}

ProcessGroup::~ProcessGroup() {
  lifeline_ = {};
  TEMP_FAILURE_RETRY(waitpid(guard_, nullptr, 0));
  TEMP_FAILURE_RETRY(waitpid(leader_, nullptr, 0));
}

ScratchFolder::ScratchFolder() { guard_ = start_guard(0, SIGKILL, path(), lifeline_); }

// The guard would need a millisecond to start rm.
ScratchFolder::~ScratchFolder() {
  folder_.reset();
  kill(guard_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(guard_, nullptr, 0));
}

// A group of our own has its guard as its leader.
Process::Process(const Command& command)
    : ending_signal_(command.ending_signal),
      group_(command.group ? command.group->id()
                           : start_guard(0, ending_signal_, command.scratch, lifeline_)) {
  try {
    pid_ = spawn(command, group_);
    pidfd_ = watch_process(pid_);
  } catch (...) {
    end_group();
    throw;
  }
}

Process::~Process() { end_group(); }

void Process::end_group() {
  kill(-group_, ending_signal_);
  signal(SIGKILL);  // It may have left the group.
  if (pid_ && !status_) TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
  if (!lifeline_) return;
  kill(group_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(group_, nullptr, 0));
}

std::optional<int> Process::wait(Deadline deadline) {
  if (!status_ && wait_for_input({pidfd_.get()}, deadline) >= 0) waitpid(pid_, &status_.emplace(), 0);
  return status_;
}

void Process::signal(int number) const {
  if (pid_ && !status_) kill(pid_, number);
}

double seconds_kept_waiting(int thread) {
  const Fd file(open(fmt::format("/proc/{}/schedstat", thread).c_str(), O_RDONLY | O_CLOEXEC));
  double nanoseconds = 0;
  std::sscanf(read_some(file.get()).c_str(), "%*f %lf", &nanoseconds);
  return nanoseconds / 1e9;
}

Fd watch_process(int pid) {
  return Fd(checked(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)), "watch a process"));
}

Finished run_command(Command command, double timeout_seconds) {
  const Fd output = memory_file();
  command.descriptors.insert(command.descriptors.begin(), {{1, output.get()}, {2, output.get()}});
  const std::optional<int> status = Process(command).wait(after(timeout_seconds));
  Finished finished{status == 0, read_all(output.get())};
  if (!status) {
    finished.output += fmt::format("(stopped after {} s)", timeout_seconds);
  } else if (!finished.succeeded) {
    finished.output += WIFEXITED(*status) ? fmt::format("(exit status {})", WEXITSTATUS(*status))
                                          : fmt::format("({})", strsignal(WTERMSIG(*status)));
  }
  return finished;
}

std::vector<std::string> own_environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable; ++variable) variables.emplace_back(*variable);
  return variables;
}

bool is_installed(const std::string& program) {
  return run_command({{"/bin/sh", "-c", R"sh(test -x "$(command -v -- "$0")")sh", program}}, 10).succeeded;
}

}  // namespace Accept
