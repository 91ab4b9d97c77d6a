#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace Accept {

// A process group for one child after another, which spares each the start of a guard of its own.
// What is in the group ends with this object, and with this process, even if it is killed.
class ProcessGroup {
 public:
  ProcessGroup();
  ProcessGroup(const ProcessGroup&) = delete;
  ~ProcessGroup();

  int id() const { return leader_; }

 private:
  Fd lifeline_;
  int leader_ = 0;
  int guard_ = 0;
};

// A temporary folder that goes even if this process is killed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return folder_->path(); }

 private:
  std::optional<TemporaryFolder> folder_{std::in_place};
  Fd lifeline_;
  int guard_ = 0;
};

class FileWatch;

struct Command {
  struct Handover {
    int as;
    int fd;
  };

  std::vector<std::string> arguments;      // The first is looked up on PATH.
  fs::path folder{};                       // Default: ours.
  std::vector<std::string> environment{};  // "NAME=value", on top of ours.
  std::vector<Handover> descriptors{};     // Standard streams that are not given are /dev/null.
  fs::path scratch{};                      // A temporary folder to remove if we are killed before we can.
  const ProcessGroup* group = nullptr;     // Default: a new one.
  const std::vector<std::string>* inherited = nullptr;  // An environment in place of ours.
  FileWatch* watch = nullptr;                           // Learns which files the child looks at.
  int ending_signal = SIGKILL;                          // For what is left of a group of its own.
};

// A child and all that it starts. They end with this object, and with this process, even if it is killed.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  ~Process();

  // The status as waitpid(2) gives it, or nothing at the deadline.
  std::optional<int> wait(Deadline deadline);

  void signal(int number) const;

  int id() const { return pid_; }

  // Has input once the child has ended.
  int end_event() const { return pidfd_.get(); }

 private:
  void end_group();

  Fd lifeline_;
  int ending_signal_;
  int group_ = 0;
  int pid_ = 0;
  Fd pidfd_;
  std::optional<int> status_;
};

// How long a thread has stood ready while others had its CPU. A process is asked before it is reaped.
double seconds_kept_waiting(int thread);

// Has input once that process has ended.
Fd watch_process(int pid);

struct Finished {
  bool succeeded;
  std::string output;  // Both streams; then how it ended, unless it succeeded.
};
Finished run_command(Command command, double timeout_seconds);

// This process's, as "NAME=value".
std::vector<std::string> own_environment();

// Whether a Command could start this program.
bool is_installed(const std::string& program);

}  // namespace Accept
