// Host runs on Slurm. Jobs write to the store themselves, so each wave just submits what is still missing.
#include <algorithm>
#include <set>

#include "experiments/lanes/batch.hpp"
#include "experiments/lanes/lane.hpp"
#include "experiments/lanes/slurm.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

constexpr std::size_t kMostJobsInAWave = 1000;
constexpr int kMostEmptyWaves = 3;
constexpr double kStuckSeconds = 10;     // Slurm gives some such reasons for a moment only.
constexpr double kSilenceSeconds = 300;  // Enough for the controller to restart.

// Holds the jobs' name for as long as any of them may write to this store.
fs::path job_marker(const Store& store) { return store.root() / "slurm-job-name"; }

class ClusterLane : public Lane {
 public:
  ClusterLane(const Settings& settings, Session& session)
      : settings_(settings), session_(session), slurm_(name_, session) {}

  void run(const std::vector<Trial*>& trials) override {
    if (missing_rounds(trials).empty()) return;
    std::set<fs::path> markers;
    for (const Trial* trial : trials) markers.insert(job_marker(trial->store));
    for (const fs::path& marker : markers) replace_file(marker, name_);
    folder_ = trials.front()->store.scratch() / name_;
    try {
      run_waves(trials);
    } catch (const SlurmError& error) {
      give_up(trials, error.what());
      withdraw(markers);
      return;
    } catch (...) {
      withdraw(markers);
      throw;
    }
    for (const fs::path& marker : markers) fs::remove(marker);
  }

 private:
  void run_waves(const std::vector<Trial*>& trials) {
    const std::size_t array_limit = slurm_.array_limit();
    for (int empty_waves = 0;;) {
      std::vector<Batch> batches = pack_rounds(missing_rounds(trials), settings_.slurm.pack_seconds);
      if (batches.empty()) return;
      if (empty_waves == kMostEmptyWaves) fail<SlurmError>("after {} tries, {}", empty_waves, last_failure_);
      batches.resize(std::min(batches.size(), kMostJobsInAWave));
      submit(batches, array_limit);
      empty_waves = await_jobs() > 0 ? 0 : empty_waves + 1;
    }
  }

  void submit(std::vector<Batch>& batches, std::size_t array_limit) {
    std::vector<std::string> options{"--ntasks=1", fmt::format("--cpus-per-task={}", settings_.cores_per_run),
                                     "--threads-per-core=1"};
    options.insert(options.end(), settings_.slurm.options.begin(), settings_.slurm.options.end());
    for (std::size_t first = 0, count = 0; first < batches.size(); first += count) {
      count = std::clamp<std::size_t>(array_limit, 1, batches.size() - first);
      const fs::path folder = folder_ / std::to_string(arrays_++);
      for (std::size_t i = 0; i < count; ++i)
        save_batch(folder / fmt::format("{}.json", i), batches[first + i]);
      const std::string script =
          fmt::format("#!/bin/sh\nexec {} exp-task {}/{}.json\n", shell_quoted(settings_.own_program),
                      shell_quoted(folder.native()), array_limit ? "$SLURM_ARRAY_TASK_ID" : "0");
      has_submitted_ = true;
      std::vector<std::string> ids;
      try {
        ids = slurm_.submit(script, array_limit ? count : 0, folder_, options);
      } catch (const SlurmError& error) {
        if (jobs_.empty()) throw;
        return session_.note(
            fmt::format("{}\nThe rest must wait for the jobs that Slurm took.", error.what()));
      }
      for (std::size_t i = 0; i < count; ++i) jobs_[ids[i]] = std::move(batches[first + i]);
    }
  }

  // Returns how many runs they did.
  int await_jobs() {
    const double patience = settings_.slurm.patience_seconds;
    int runs = 0;
    const Deadline began = Clock::now();
    Deadline last_end = began, last_answer = began, last_startable = began;
    std::string noted;
    while (!jobs_.empty()) {
      session_.sleep(std::min({0.1 + seconds_since(began) / 10, 10.0, patience}));
      std::map<std::string, JobState> states;
      try {
        states = slurm_.states();
        last_answer = Clock::now();
      } catch (const SlurmError& error) {
        if (seconds_since(last_answer) > std::min(patience, kSilenceSeconds)) throw;
        if (std::exchange(noted, error.what()) != noted) session_.note(noted);
        continue;
      }
      std::erase_if(jobs_, [&](const auto& job) {
        const JobState& state = states[job.first];
        if (!state.state.empty() && !state.has_ended()) return false;
        runs += collect(job.first, job.second, state);
        last_end = Clock::now();
        return true;
      });
      if (jobs_.empty()) break;

      const JobState& state = states[jobs_.begin()->first];
      const std::string status =
          fmt::format("Slurm job {} is {} ({})", jobs_.begin()->first, state.state, state.reason);
      if (!std::ranges::all_of(jobs_, [&](const auto& job) { return states[job.first].cannot_start(); }))
        last_startable = Clock::now();
      if (seconds_since(last_startable) > kStuckSeconds) fail<SlurmError>("{} and cannot start", status);
      if (seconds_since(last_end) > patience)
        fail<SlurmError>("{}, and no job has ended in {} s (--slurm-patience)", status, patience);
      if (seconds_since(last_end) > kStuckSeconds && state.state != "RUNNING" &&
          std::exchange(noted, status) != noted) {
        session_.note(noted);
      }
    }
    return runs;
  }

  int collect(const std::string& id, const Batch& batch, const JobState& state) {
    std::set<Trial*> trials;
    for (const Round& round : batch.rounds) trials.insert(round.trials.begin(), round.trials.end());
    int runs = 0;
    for (Trial* const trial : trials) {
      trial->identity.require_unchanged();
      runs += trial->collect(batch.writer);
    }
    if (state.state == "COMPLETED" && runs > 0) return runs;
    // A job that Slurm has forgotten may well have done its work.
    if (state.state.empty() && runs > 0) return runs;
    const fs::path log = folder_ / (id + ".log");
    last_failure_ =
        fmt::format("Slurm job {} {}: {}", id, state.state.empty() ? "was lost" : "ended as " + state.state,
                    fs::exists(log) ? std::string(last_lines(read_file(log), 3))
                                    : "it left no log. Do the nodes share the build folder?");
    session_.note(fmt::format("{}\nWhat it has not done goes into the next wave.", last_failure_));
    return runs;
  }

  static void give_up(const std::vector<Trial*>& trials, const std::string& reason) {
    for (const Round& round : missing_rounds(trials)) {
      for (Trial* const trial : round.trials) {
        if (trial->baseline || trial->nodes_of(round.repetition).empty())
          trial->give_up(Status::kRigError, reason);
      }
    }
  }

  void withdraw(const std::set<fs::path>& markers) try {
    if (has_submitted_) slurm_.cancel_all();
    jobs_.clear();
    for (const fs::path& marker : markers) fs::remove(marker);
  } catch (const std::exception& error) {
    jobs_.clear();
    session_.note(fmt::format("{}\nEnd the jobs with: scancel --name={}", error.what(), name_));
  }

  const Settings& settings_;
  Session& session_;
  const std::string name_ = "accept-" + own_writer_name();
  const Slurm slurm_;
  fs::path folder_;
  std::map<std::string, Batch> jobs_;  // Those that have not ended.
  int arrays_ = 0;
  bool has_submitted_ = false;
  std::string last_failure_;
};

}  // namespace

std::unique_ptr<Lane> open_cluster_lane(const Settings& settings, Session& session) {
  return std::make_unique<ClusterLane>(settings, session);
}

void cancel_abandoned_jobs(const Store& store, Session& session) {
  const fs::path marker = job_marker(store);
  if (!fs::exists(marker)) return;
  const std::string name = read_file(marker);
  try {
    if (name.starts_with("accept-")) Slurm(name, session).cancel_all();
  } catch (const SlurmError& error) {
    fail("an earlier experiment may have left Slurm jobs named {}, and {}\nOnce they are gone, delete {}.",
         name, error.what(), marker.native());
  }
  fs::remove(marker);
}

}  // namespace Accept::experiments
