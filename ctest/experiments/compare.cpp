#include "experiments/compare.hpp"

#include <algorithm>
#include <cmath>

#include "results/metrics.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

constexpr double kLeastErrorChange = 1e-9;

// The drifts are differences of logarithms.
struct Margins {
  double confidence, threshold, drift, seen_drift;
};

// `undisturbed` takes out the share of each run for which other processes had the CPU.
Centre log_time(const Series& series, bool undisturbed) {
  std::vector<double> times;
  for (const Run& run : series.runs) {
    if (run.is_timed() && run.hardware == series.hardware)
      times.push_back(*run.roi_seconds * (undisturbed ? 1 - run.contention : 1));
  }
  Centre centre = log_centre_of(times);
  if (series.emulated) centre.degrees = std::max(centre.degrees, 1);  // One run is exact.
  return centre;
}

bool has_times(const Series& series) {
  return std::ranges::any_of(
      series.runs, [&](const Run& run) { return run.is_timed() && run.hardware == series.hardware; });
}

bool times_compare(const Series& before, const Series& after) {
  return before.hardware == after.hardware && before.inputs_hash == after.inputs_hash && has_times(before) &&
         has_times(after);
}

Change change_within(double low, double high, double threshold) {
  if (low > threshold) return Change::kWorse;
  if (high < -threshold) return Change::kBetter;
  return low >= -threshold && high <= threshold ? Change::kSame : Change::kInconclusive;
}

// Repetitions show the noise within one occasion only. On a host, the interval is widened by `drift` for what
// lies between two, and each end takes the view of contention that is least in its favour.
void compare_time(Comparison& comparison, const Margins& margins) {
  const Series &before = *comparison.before, &after = *comparison.after;
  if (!times_compare(before, after)) {
    if (before.hardware != after.hardware) comparison.remark = "times on different CPUs do not compare";
    return;
  }
  const Centre old_time = log_time(before, false), new_time = log_time(after, false);
  const bool is_exact = after.emulated && old_time.variance + new_time.variance == 0;
  const bool is_silicon = after.platform != "host" && !after.emulated, is_unchanged = before.key == after.key;
  const double drift = is_exact || is_silicon ? 0 : margins.drift + (is_unchanged ? 0 : margins.seen_drift);
  const double confidence = margins.confidence;
  Estimate change = (new_time - old_time).estimate(confidence);
  comparison.time = Change::kInconclusive;
  if (change.low) {
    change.low = std::min(*change.low, *(log_time(after, true) - old_time).estimate(confidence).low) - drift;
    change.high =
        std::max(*change.high, *(new_time - log_time(before, true)).estimate(confidence).high) + drift;
    comparison.time = change_within(*change.low, *change.high, std::log1p(margins.threshold));
  } else {
    comparison.remark = "one repetition shows no noise";
  }
  if (is_unchanged && !is_exact) {
    const bool has_moved = comparison.time == Change::kWorse || comparison.time == Change::kBetter;
    comparison.time = has_moved ? Change::kInconclusive : Change::kSame;
    comparison.remark =
        has_moved ? "the program is unchanged, so the machine has changed" : "the program is unchanged";
  }
  comparison.ratio = exponential(change);
}

std::optional<Centre> mean_error(const Series& series) {
  std::vector<double> errors;
  for (const Run& run : series.runs) {
    if (run.error) errors.push_back(*run.error);
  }
  if (errors.empty() || !series.error) return {};
  Centre centre = mean_of(errors);
  centre.degrees = std::max(centre.degrees, 1);  // Most programs give the same output every time.
  return centre;
}

void compare_error(Comparison& comparison, const Margins& margins) {
  const std::optional<Centre> before = mean_error(*comparison.before), after = mean_error(*comparison.after);
  if (comparison.before->metric != comparison.after->metric) {
    comparison.remark = "the metrics differ";
  } else if (before && after) {
    const Estimate change = (*after - *before).estimate(margins.confidence);
    comparison.error =
        change_within(*change.low, *change.high, margins.threshold * before->value + kLeastErrorChange);
  } else if (before && comparison.after->verdict == Verdict::kBad) {
    comparison.broke = true;
    comparison.remark = comparison.after->reason;
  }
}

void compare_pair(Comparison& comparison, const Margins& margins) {
  const Series &before = *comparison.before, &after = *comparison.after;
  if (const Run* failure = after.first_failure(); failure || before.first_failure()) {
    comparison.broke = !before.first_failure() && after.verdict == Verdict::kBad;
    comparison.remark = failure ? after.reason : "it did not pass before";
  } else if (before.inputs_hash != after.inputs_hash) {
    comparison.time = Change::kInconclusive;
    comparison.remark = "the inputs or arguments differ";
  } else {
    compare_time(comparison, margins);
    compare_error(comparison, margins);
  }
  const bool has_lost = after.first_failure() || (has_times(before) && !has_times(after)) ||
                        (before.error && !after.error && before.metric == after.metric);
  comparison.unmeasured = has_lost && !before.first_failure() && !comparison.broke;
  if (comparison.unmeasured) comparison.remark = after.reason;
}

// A program that is the same in both experiments shows how far the machine has moved.
double seen_drift(const std::vector<Comparison>& comparisons) {
  std::vector<double> moves{0};
  for (const Comparison& one : comparisons) {
    if (one.before && one.after && one.after->platform == "host" && one.before->key == one.after->key &&
        times_compare(*one.before, *one.after)) {
      moves.push_back(std::abs(log_time(*one.after, true).value - log_time(*one.before, true).value));
    }
  }
  std::ranges::sort(moves);
  return moves[moves.size() / 2];
}

std::string verdict_of(const Comparison& one) {
  const auto either = [&](Change change) { return one.time == change || one.error == change; };
  std::vector<std::string> words;
  if (one.broke) words.emplace_back("fails now");
  if (one.time == Change::kWorse) words.emplace_back("slower");
  if (one.error == Change::kWorse) words.emplace_back("less accurate");
  if (!words.empty()) return "REGRESSION: " + join(words, ", ");
  if (one.unmeasured) return "NOT MEASURED";
  if (one.time == Change::kBetter) words.emplace_back("faster");
  if (one.error == Change::kBetter) words.emplace_back("more accurate");
  if (either(Change::kInconclusive)) words.emplace_back("inconclusive");
  return !words.empty() ? join(words, ", ") : either(Change::kSame) ? "same" : "not compared";
}

bool was_compared(const Comparison& one) {
  return one.broke || one.time != Change::kNotCompared || one.error != Change::kNotCompared;
}

}  // namespace

std::vector<Comparison> compare(const Findings& before, const Findings& after, const Tolerances& tolerances) {
  const auto label = [](const Series& series) {
    return series.place() + '\n' + series.name + '\n' + series.phase;
  };
  std::map<std::string, const Series*> unmatched;
  for (const Series& series : before.series) unmatched[label(series)] = &series;
  std::vector<Comparison> comparisons;
  int tests = 0;
  for (const Series& series : after.series) {
    if (const auto match = unmatched.extract(label(series))) {
      comparisons.push_back({match.mapped(), &series});
      tests += series.error ? 2 : 1;
    } else if (series.phase != "test") {
      comparisons.push_back({.before = nullptr, .after = &series, .remark = "only in the new results"});
    }
  }
  if (tests == 0) fail("the two experiments have no program in common on the same platform");
  for (const auto& [_, series] : unmatched) {
    if (series->phase != "test")
      comparisons.push_back({.before = series, .after = nullptr, .remark = "only in the old results"});
  }

  // Bonferroni's correction: the risk of a false alarm is for all programs together.
  const Margins margins{1 - (1 - kConfidence) / tests, tolerances.threshold, std::log1p(tolerances.drift),
                        seen_drift(comparisons)};
  for (Comparison& comparison : comparisons) {
    if (comparison.before && comparison.after) compare_pair(comparison, margins);
  }
  return comparisons;
}

bool passes(const std::vector<Comparison>& comparisons) {
  return std::ranges::any_of(comparisons, was_compared) &&
         std::ranges::none_of(comparisons,
                              [](const Comparison& one) { return one.is_regression() || one.unmeasured; });
}

std::string format_comparisons(const std::vector<Comparison>& comparisons) {
  const auto percent = [](double ratio) {
    return ratio > 100 ? "over 100x" : fmt::format("{:+.1f}%", 100 * (ratio - 1));
  };
  const auto time = [](const Series* series) {
    return series && series->seconds ? format_seconds(series->seconds->value) : "-";
  };
  const auto error = [](const Series* series) {
    return series && series->error ? format_error(series->metric, series->error->value) : "-";
  };
  std::vector<std::vector<std::string>> rows{{"Program", "Platform", "Inputs", "Old time", "New time",
                                              "Change", "Could be", "Old error", "New error", "Verdict"}};
  long regressions = 0, inconclusive = 0;
  for (const Comparison& one : comparisons) {
    const Series& series = one.after ? *one.after : *one.before;
    const bool has_interval = one.ratio && one.ratio->low;
    rows.push_back(
        {series.name, series.place(), series.phase, time(one.before), time(one.after),
         one.ratio ? percent(one.ratio->value) : "-",
         has_interval ? fmt::format("{} to {}", percent(*one.ratio->low), percent(*one.ratio->high)) : "",
         error(one.before), error(one.after), verdict_of(one), one.remark.substr(0, one.remark.find('\n'))});
    regressions += one.is_regression();
    inconclusive +=
        !one.is_regression() && (one.time == Change::kInconclusive || one.error == Change::kInconclusive);
  }
  const long unmeasured = std::ranges::count(comparisons, true, &Comparison::unmeasured);
  const char* const otherwise = std::ranges::any_of(comparisons, was_compared)
                                    ? "Nothing is shown to be worse"
                                    : "Nothing could be compared";
  return fmt::format(
      "{}\n{}{}{}.\n", format_table(rows, "lllrrrlrrll"),
      regressions ? fmt::format("{} of {} got worse", regressions, comparisons.size()) : otherwise,
      unmeasured ? fmt::format("; {} measured before and not now", unmeasured) : "",
      inconclusive ? fmt::format("; {} inconclusive", inconclusive) : "");
}

}  // namespace Accept::experiments
