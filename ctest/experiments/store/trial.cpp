#include "experiments/store/trial.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "experiments/store/reads.hpp"
#include "runs/platform.hpp"

namespace Accept::experiments {

Trial::Trial(Description description, Phase phase, Identity identity, Store store, int repetitions,
             Trial* baseline)
    : description(std::move(description)),
      phase(phase),
      identity(std::move(identity)),
      store(std::move(store)),
      baseline(baseline),
      runs_(repetitions) {}

void Trial::load(bool retry) {
  std::unordered_map<std::string, bool> has_outputs;
  std::vector<Run> failures;
  const bool is_native = runs_on_this_machine(description.platform);
  store.runs(identity.key).read([&](std::string_view line) {
    std::optional<Run> run = run_from_json_line(line);
    if (!run || !run->lasting) return;
    if (is_native && !reads_are_unchanged(store, run->reads)) return;
    if (!is_picked && run->repetition >= repetitions() && run->repetition < kMostRepetitions)
      runs_.resize(run->repetition + 1);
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
  kept_ = present_.load();
}

void Trial::forget_superseded() {
  const std::lock_guard lock(mutex_);
  for (const fs::path& entry : superseded_) fs::remove_all(entry);
  superseded_.clear();
}

void Trial::require_one_occasion() {
  for (int repetition = 0; baseline && !is_over() && repetition < repetitions(); ++repetition) {
    const auto has_partner = [&](const Run& run) {
      const auto is_partner = [&](const Run& other) {
        return other.node == run.node && are_of_one_occasion(other, run.started);
      };
      const auto [first, end] = baseline->earlier_runs_.equal_range(repetition);
      return std::ranges::any_of(baseline->runs_[repetition], is_partner) ||
             std::any_of(first, end, [&](const auto& entry) { return is_partner(entry.second); });
    };
    if (std::ranges::any_of(runs_[repetition], has_partner)) continue;
    set_aside_old_runs(repetition);
    baseline->set_aside_old_runs(repetition);
  }
}

void Trial::set_aside_old_runs(int repetition) {
  const std::lock_guard lock(mutex_);
  std::vector<Run>& same = runs_[repetition];
  const auto old = std::partition(same.begin(), same.end(),
                                  [](const Run& run) { return are_of_one_occasion(run, unix_time()); });
  if (old == same.end()) return;
  for (const Run& run : std::span(old, same.end())) {
    if (!baseline) earlier_runs_.emplace(repetition, run);
  }
  same.erase(old, same.end());
  present_ -= same.empty();
  kept_ -= same.empty();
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
  if (run.repetition < 0 || run.repetition >= repetitions()) return false;
  if (run.lasting) forget_superseded();
  const std::lock_guard lock(mutex_);
  std::vector<Run>& same = runs_[run.repetition];
  if (!run.reads.empty()) reads_ = run.reads;
  if (const auto other = std::ranges::find(same, run.node, &Run::node); other != same.end()) {
    if (run.status != Status::kPassed || are_of_one_occasion(*other, run.started)) return false;
    if (run.started > other->started) std::swap(run, *other);
    if (!baseline) earlier_runs_.emplace(run.repetition, run);
    return false;
  }
  present_ += same.empty();
  if (run.status != Status::kPassed) failed_ = true;
  same.push_back(std::move(run));
  return true;
}

void Trial::give_up(Status status, std::string reason) {
  const std::lock_guard lock(mutex_);
  if (runs_.empty() || failed_.exchange(true)) return;
  const auto slot = std::ranges::min_element(runs_, {}, &std::vector<Run>::size);
  Run& run = slot->emplace_back();
  run.repetition = static_cast<int>(slot - runs_.begin());
  run.end_as(status, std::move(reason));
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
  if (earlier_runs_.empty()) return all;
  for (const auto& [_, run] : earlier_runs_) all.push_back(run);
  std::ranges::stable_sort(all, {}, &Run::repetition);
  return all;
}

std::string Trial::reads() const {
  const std::lock_guard lock(mutex_);
  return reads_;
}

void Trial::set_reads(const std::string& name) {
  const std::lock_guard lock(mutex_);
  reads_ = name;
}

std::optional<double> Trial::mean_wall_seconds() const {
  const std::lock_guard lock(mutex_);
  if (present_ == 0) return {};
  double total = 0;
  for (const std::vector<Run>& same : runs_) total += same.empty() ? 0 : same[0].ended - same[0].started;
  return total / present_;
}

}  // namespace Accept::experiments
