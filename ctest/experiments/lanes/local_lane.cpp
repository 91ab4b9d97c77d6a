// Host runs on this machine: a thread for each core, whose children inherit its pin.
#include <algorithm>
#include <random>

#include "experiments/lanes/lane.hpp"
#include "experiments/lanes/runner.hpp"
#include "experiments/plan/machine.hpp"
#include "support/error.hpp"

namespace Accept::experiments {
namespace {

class LocalLane : public Lane {
 public:
  LocalLane(const Settings& settings, Session& session)
      : session_(session), core_sets_(core_sets(settings.cores_per_run)), all_sets_(core_sets_.size()) {
    if (settings.jobs > 0) core_sets_.resize(std::min<std::size_t>(core_sets_.size(), settings.jobs));
  }

  void run(const std::vector<Trial*>& trials) override {
    const std::vector<Task> tasks = shuffled_tasks(trials);
    std::atomic<std::size_t> next = 0;
    session_.in_parallel(std::min(core_sets_.size(), tasks.size()), [&](std::size_t worker) {
      pin_this_thread(core_sets_[worker]);
      Runner runner(host_context(), own_writer_name(), session_.listener());
      for (;;) {
        // An emulator on the same core would disturb the timing, so each is left one.
        while (worker > 0 && worker + session_.busy_emulators >= all_sets_ && next < tasks.size())
          session_.sleep(kPollSeconds);
        const std::size_t index = next++;
        if (index >= tasks.size()) return;
        if (Trial& trial = *tasks[index].trial; !trial.is_over()) trial.add(runner.run(tasks[index]));
      }
    });
  }

 private:
  Session& session_;
  std::vector<std::vector<int>> core_sets_;  // The CPUs of each.
  std::size_t all_sets_;
};

}  // namespace

std::vector<Task> shuffled_tasks(const std::vector<Trial*>& trials) {
  std::vector<Task> tasks;
  for (Trial* const trial : trials) {
    for (int repetition = 0; trial->missing() > 0 && repetition < trial->repetitions(); ++repetition) {
      if (trial->nodes_of(repetition).empty()) tasks.push_back({trial, repetition});
    }
  }
  std::ranges::shuffle(tasks, std::minstd_rand(std::random_device()()));
  std::ranges::stable_sort(tasks, {}, &Task::repetition);
  return tasks;
}

std::unique_ptr<Lane> open_local_lane(const Settings& settings, Session& session) {
  return std::make_unique<LocalLane>(settings, session);
}

}  // namespace Accept::experiments
