// Slurm's commands. They touch only this user's jobs of one name.
#pragma once

#include <map>

#include "experiments/lanes/session.hpp"
#include "support/files.hpp"

namespace Accept::experiments {

// Slurm refused, or did not answer.
struct SlurmError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct JobState {
  std::string state;   // Such as PENDING or COMPLETED.
  std::string reason;  // Why it is pending.

  bool has_ended() const;
  bool cannot_start() const;  // Waiting will not help, unlike for a full cluster.
};

// One word for each option: "-p short --time 10" gives "-pshort" and "--time=10".
std::vector<std::string> as_single_words(const std::vector<std::string>& options);

class Slurm {
 public:
  Slurm(std::string job_name, Session& session) : name_(std::move(job_name)), session_(session) {}

  // The most tasks that an array may have. 0 if the cluster allows no arrays.
  std::size_t array_limit() const;

  // Submits `count` tasks, or with 0 a plain job, and returns their ids. Output goes to <folder>/<id>.log.
  std::vector<std::string> submit(const std::string& script, std::size_t count, const fs::path& folder,
                                  const std::vector<std::string>& options) const;

  // By id. Slurm forgets a job some time after it ends.
  std::map<std::string, JobState> states() const;

  // Returns once they have ended. It works in a cancelled session too.
  void cancel_all() const;

 private:
  std::string ask(std::vector<std::string> command, bool is_cancellable, const std::string& input = "") const;
  std::map<std::string, JobState> states(bool is_cancellable) const;

  std::string name_;
  Session& session_;
};

}  // namespace Accept::experiments
