// From a description to a result folder. CTest, `accept run`, training and experiments all come through here.
#pragma once

#include "boards/job.hpp"
#include "results/result_folder.hpp"
#include "runs/description.hpp"

namespace Accept {

class FileWatch;
class ProcessGroup;
class WorkingFolder;

struct RunOptions {
  Phase phase = Phase::kTest;
  fs::path folder;     // Gets stdout.txt and files/. What an earlier run left there is removed first.
  fs::path logs{};     // Gets the raw serial logs, unless it is empty.
  Rig* rig = nullptr;  // For a Zynq program. Without one, open_rig() supplies it.
  Listener listener{};

  // For a host program: what a series of runs can share, so that each starts sooner.
  WorkingFolder* working_folder = nullptr;
  const ProcessGroup* group = nullptr;

  // For a host program, as in Command.
  const std::vector<std::string>* environment = nullptr;
  FileWatch* watch = nullptr;
};

// Runs the program and judges it by its exit status and EXPECT. Bad inputs end as a failed result.
// It throws only if it is cancelled or cannot write the folder. The caller saves the result.
Result execute(const Description& description, const RunOptions& options);

}  // namespace Accept
