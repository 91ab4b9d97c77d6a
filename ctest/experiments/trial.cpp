#include "experiments/trial.hpp"

#include <algorithm>
#include <unordered_map>

namespace Accept::experiments {

Trial::Trial(Description description, Phase phase, Identity identity, int repetitions, Trial* baseline)
    : description(std::move(description)),
      phase(phase),
      identity(std::move(identity)),
      repetitions(repetitions),
      baseline(baseline),
      store(this->description.build_folder),
      runs_(repetitions) {}

void Trial::load(bool retry) {
  std::unordered_map<std::string, bool> has_outputs;
  std::vector<Run> failures;
  store.runs(identity.key).read([&](std::string_view line) {
    std::optional<Run> run = run_from_json_line(line);
    if (!run || !run->lasting) return;
    const auto [outputs, is_new] = has_outputs.try_emplace(run->output);
    if (is_new) outputs->second = fs::exists(store.outputs(run->output) / kConsoleFile);
    if (!outputs->second) return;
    if (run->status == Status::kPassed) {
      add(std::move(*run));
    } else if (!retry) {
      failures.push_back(std::move(*run));
    }
  });
  // These come last, so that a retry that passed takes its failure's place.
  for (Run& failure : failures) add(std::move(failure));
  kept_ = present_;
}

void Trial::forget_superseded() {
  const std::lock_guard lock(mutex_);
  for (const fs::path& entry : superseded_) fs::remove_all(entry);
  superseded_.clear();
}

int Trial::collect(const std::string& writer) {
  int added = 0;
  store.runs(identity.key)
      .read(
          [&](std::string_view line) {
            if (std::optional<Run> run = run_from_json_line(line)) added += add(std::move(*run));
          },
          writer);
  return added;
}

bool Trial::add(Run run) {
  if (run.repetition < 0 || run.repetition >= repetitions) return false;
  if (run.lasting) forget_superseded();
  const std::lock_guard lock(mutex_);
  std::vector<Run>& same = runs_[run.repetition];
  if (std::ranges::count(same, run.node, &Run::node) > 0) return false;
  present_ += same.empty();
  if (run.status != Status::kPassed) failed_ = true;
  same.push_back(std::move(run));
  return true;
}

void Trial::give_up(Status status, std::string reason) {
  const std::lock_guard lock(mutex_);
  if (runs_.empty() || failed_.exchange(true)) return;
  const auto slot = std::ranges::min_element(runs_, {}, &std::vector<Run>::size);
  slot->push_back(
      {.repetition = static_cast<int>(slot - runs_.begin()), .status = status, .reason = std::move(reason)});
}

std::vector<std::string> Trial::nodes_of(int repetition) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> nodes;
  for (const Run& run : runs_[repetition]) nodes.push_back(run.node);
  return nodes;
}

std::vector<Run> Trial::runs() const {
  const std::lock_guard lock(mutex_);
  std::vector<Run> all;
  all.reserve(present_);
  for (const std::vector<Run>& same : runs_) all.insert(all.end(), same.begin(), same.end());
  return all;
}

std::optional<double> Trial::mean_wall_seconds() const {
  const std::lock_guard lock(mutex_);
  if (present_ == 0) return {};
  double total = 0;
  for (const std::vector<Run>& same : runs_) total += same.empty() ? 0 : same[0].ended - same[0].started;
  return total / present_;
}

}  // namespace Accept::experiments
