#include "experiments/analysis.hpp"

#include <algorithm>
#include <unordered_map>

#include "results/metrics.hpp"
#include "runs/judge.hpp"
#include "support/error.hpp"

namespace Accept::experiments {
namespace {

constexpr double kOneOccasion = 1800;  // Seconds between a run and its baseline's.

// A variant's run, and its baseline's of the same repetition on the same node.
struct Pair {
  Run* run;
  const Run* precise;
};

std::vector<Pair> pair_up(Series& variant, const Series& precise) {
  std::vector<Pair> pairs;
  for (Run& run : variant.runs) {
    if (!pairs.empty() && pairs.back().run->repetition == run.repetition) continue;
    auto other = std::ranges::lower_bound(precise.runs, run.repetition, {}, &Run::repetition);
    for (; other != precise.runs.end() && other->repetition == run.repetition; ++other) {
      if (other->node == run.node) pairs.push_back({&run, &*other});
    }
  }
  return pairs;
}

// Equal outputs are scored once. A stored line is the two outputs' hashes and the error.
Estimate score_pairs(const Trial& trial, const std::string& scorer, const std::vector<Pair>& pairs,
                     const Listener& listener, std::string& problem) {
  const Journal journal = trial.store.scores(trial.identity.key, scorer);
  std::unordered_map<std::string, double> known;
  journal.read([&](std::string_view line) {
    const std::size_t space = line.rfind(' ');
    known[std::string(line.substr(0, space))] = std::atof(std::string(line.substr(space + 1)).c_str());
  });
  std::vector<double> errors;
  for (const auto& [run, precise] : pairs) {
    const auto [entry, is_new] = known.try_emplace(precise->output + ' ' + run->output);
    if (is_new) {
      if (listener.cancelled()) throw Cancelled();
      try {
        entry->second = error_between(trial.description, trial.store.outputs(precise->output),
                                      trial.store.outputs(run->output));
      } catch (const std::exception& error) {
        problem = error.what();
        return {};
      }
      journal.append(own_writer_name(), fmt::format("{} {}\n", entry->first, entry->second));
    }
    errors.push_back(*(run->error = entry->second));
  }
  Estimate error = mean_of(errors).estimate();
  if (error.low) error.low = std::max(*error.low, 0.0);
  return error;
}

bool can_score_itself(const Trial& trial, const Run& precise) try {
  const fs::path outputs = trial.store.outputs(precise.output);
  error_between(trial.description, outputs, outputs);
  return true;
} catch (const std::exception&) {
  return false;
}

Series series_of(const Platform& platform, const Trial& trial) {
  const Description& d = trial.description;
  Series series;
  series.name = d.name;
  series.benchmark = d.benchmark;
  series.sweep = d.sweep;
  series.backend = d.backend;
  series.platform = d.platform;
  series.hardware = platform.hardware;
  series.emulated = platform.is_emulated();
  series.phase = trial.phase == Phase::kTest ? "test" : "training";
  series.metric = d.eval.empty() ? d.metric : d.eval.filename().native();
  series.key = trial.identity.key;
  series.elf_hash = trial.identity.elf_hash;
  series.bitstream_hash = trial.identity.bitstream_hash;
  series.inputs_hash = trial.identity.inputs_hash;
  series.runs = trial.runs();
  // The name of a kind of board depends on which others there are, so a stored one may be out of date.
  if (!platform.is_host()) {
    for (Run& run : series.runs) run.hardware = platform.hardware;
  }

  // The nodes of a cluster may differ. The commonest kind counts.
  std::map<std::string_view, int> counts;
  int most = 0;
  for (const Run& run : series.runs) {
    if (run.is_timed() && ++counts[run.hardware] > most) {
      ++most;
      series.hardware = run.hardware;
    }
  }
  return series;
}

void remark(Series& series, std::string_view words) {
  series.reason += fmt::format("{}{}", series.reason.empty() ? "" : "; ", words);
}

void conclude(Series& series, Verdict verdict, std::string reason) {
  series.verdict = verdict;
  series.reason = std::move(reason);
}

void measure_time(Series& series) {
  std::vector<double> times;
  for (const Run& run : series.runs) {
    if (run.is_timed() && run.hardware == series.hardware) times.push_back(*run.roi_seconds);
  }
  if (times.empty()) {
    const bool has_region =
        std::ranges::any_of(series.runs, [](const Run& run) { return run.roi_seconds >= 0; });
    return remark(series, series.runs.empty() ? "it has not run"
                          : has_region
                              ? "its region is too short for the clock"
                              : "it has no timed region. Put accept_roi_begin() and accept_roi_end() "
                                "around the code to time.");
  }
  series.seconds = exponential(log_centre_of(times).estimate());
  if (times.size() < series.runs.size())
    remark(series, fmt::format("only the runs that were timed on {} count", series.hardware));
}

void measure_speedup(Series& series, const std::vector<Pair>& pairs) {
  std::vector<double> ratios;
  std::size_t apart = 0;
  for (const auto& [run, precise] : pairs) {
    if (!run->is_timed() || !precise->is_timed() || run->hardware != series.hardware) continue;
    ratios.push_back(*precise->roi_seconds / *run->roi_seconds);
    apart +=
        std::abs(run->started - precise->started) > kOneOccasion + 20 * (precise->ended - precise->started);
  }
  if (ratios.empty()) return;
  series.speedup = exponential(log_centre_of(ratios).estimate());
  if (series.platform == "host" && 2 * apart > ratios.size())
    remark(series, "its baseline was timed on another occasion");
}

// Returns false if that settles the verdict.
bool check_runs(Series& series) {
  const Run* const failure = series.first_failure();
  if (!failure) return true;
  const bool is_its_fault = failure->status != Status::kSkipped && failure->status != Status::kRigError;
  conclude(series, is_its_fault ? Verdict::kBad : Verdict::kUndecided,
           fmt::format("{}: {}", name_of(failure->status), failure->reason));
  return false;
}

void measure_variant(Series& series, const Series& precise, const Trial& trial, const std::string& scorer,
                     const Listener& listener) {
  if (precise.first_failure()) return conclude(series, Verdict::kUndecided, "its benchmark did not pass");
  if (!check_runs(series)) return;
  measure_time(series);
  const std::vector<Pair> pairs = pair_up(series, precise);
  measure_speedup(series, pairs);
  if (series.seconds && !series.speedup) remark(series, "its benchmark has no time");
  if (pairs.empty() || !trial.description.is_scored()) return;
  std::string problem;
  const Estimate error = score_pairs(trial, scorer, pairs, listener, problem);
  if (problem.empty()) {
    series.error = error;
  } else if (can_score_itself(trial, *pairs.front().precise)) {
    conclude(series, Verdict::kBad, "it cannot be scored: " + problem);
  } else {
    conclude(series, Verdict::kUndecided, "not even its benchmark can be scored: " + problem);
    series.scorer_failed = true;
  }
}

}  // namespace

void sort_variants(std::vector<Series>& series, double max_error) {
  const auto error_of = [](const Series* one) { return one->error ? one->error->value : 0; };
  const auto judge = [](Series& one, Verdict verdict, const std::string& why) {
    const std::string remarks = std::exchange(one.reason, why);
    one.verdict = verdict;
    if (!remarks.empty()) remark(one, remarks);
  };
  std::vector<Series*> rivals;
  for (Series& one : series) {
    if (!one.is_variant() || one.verdict != Verdict::kUndecided || one.scorer_failed) continue;
    if (!(error_of(&one) <= max_error)) {
      judge(one, Verdict::kBad, fmt::format("its error is above {}", format_error(one.metric, max_error)));
    } else if (one.speedup && one.speedup->value <= 1) {
      judge(one, Verdict::kBad, "it is no faster than its benchmark");
    } else if (one.speedup) {
      rivals.push_back(&one);
    }
  }
  std::ranges::stable_sort(rivals, {},
                           [&](const Series* one) { return std::pair(error_of(one), -one->speedup->value); });
  const Series* best = nullptr;
  for (Series* const one : rivals) {
    const double speedup = one->speedup->value;
    if (best && (speedup < best->speedup->value ||
                 (speedup == best->speedup->value && error_of(one) > error_of(best)))) {
      judge(*one, Verdict::kDominated, fmt::format("by {}", best->name));
    } else {
      judge(*one, Verdict::kOptimal, is_within_noise(*one) ? "its gain is within the noise" : "");
      best = one;
    }
  }
}

std::vector<Series> analyse(const Platform& platform, Study& study, Phase phase, double max_error,
                            const Listener& listener) {
  const std::lock_guard lock(study.analysis_mutex);
  std::vector<Series> all;
  for (const Trial& trial : phase == Phase::kTest ? study.test : study.training) {
    if (trial.dropped || trial.repetitions == 0) continue;
    Series series = series_of(platform, trial);
    if (trial.baseline) {
      measure_variant(series, all.front(), trial, study.scorer, listener);
    } else if (check_runs(series)) {
      series.verdict = Verdict::kPrecise;
      measure_time(series);
    }
    all.push_back(std::move(series));
  }
  sort_variants(all, max_error);
  return all;
}

}  // namespace Accept::experiments
