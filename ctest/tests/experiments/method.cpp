// The statistics, the sorting of variants and the comparison, on seeded samples.
#include <cmath>
#include <random>

#include "experiments/analysis/analysis.hpp"
#include "experiments/compare/compare.hpp"
#include "fixture.hpp"

using namespace Accept;
using namespace Accept::experiments;
using namespace Accept::tests;

namespace {

void add_run(Series& series, double seconds) {
  Run& run = series.runs.emplace_back();
  run.status = Status::kPassed;
  run.roi_seconds = seconds;
}

Findings timed(const std::string& key, const std::vector<double>& times, bool emulated = false) {
  Series series;
  series.name = series.benchmark = "b";
  series.platform = emulated ? "zynq" : "host";
  series.emulated = emulated;
  series.key = key;
  series.verdict = Verdict::kPrecise;
  for (const double time : times) add_run(series, time);
  Findings findings;
  findings.series = {series};
  return findings;
}

Findings scored(const std::vector<double>& errors) {
  Findings findings = timed("same", std::vector<double>(errors.size(), 1));
  findings.series[0].error = mean_of(errors).estimate();
  for (std::size_t i = 0; i < errors.size(); ++i) findings.series[0].runs[i].error = errors[i];
  return findings;
}

Comparison compared(const Findings& before, const Findings& after) {
  return compare(before, after, {}).at(0);
}

}  // namespace

TEST_CASE("Student's bounds are those of the tables", "[method]") {
  CHECK(student_bound(0.95, 1) == Approx(12.706).margin(1e-3));
  CHECK(student_bound(0.95, 2) == Approx(4.303).margin(1e-3));
  CHECK(student_bound(0.95, 9) == Approx(2.262).margin(1e-3));
  CHECK(student_bound(0.99, 30) == Approx(2.750).margin(1e-3));
  CHECK(student_bound(0.95, 100000) == Approx(1.96).margin(3e-3));
  CHECK_FALSE(mean_of({3}).estimate().low);
}

TEST_CASE("a 95% interval holds the truth about 95% of the time, even with disturbed runs", "[method]") {
  const int size = GENERATE(3, 5, 10, 40);
  std::mt19937 random(size);
  std::normal_distribution<double> noise(0, 0.05);
  const auto time = [&] { return std::exp(noise(random)) * (random() % 30 == 0 ? 3 : 1); };
  int held = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<double> ratios(size);
    for (double& ratio : ratios) ratio = 2 * time() / time();
    const Estimate speedup = exponential(log_centre_of(ratios).estimate());
    held += speedup.low < 2 && 2 < speedup.high;
  }
  CHECK(held > 1850);
  CHECK(held < 1960);
}

TEST_CASE("variants are sorted as the definition of dominance says", "[method]") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<Series> all(12);
    for (Series& one : all) {
      one.name = "variant";
      one.speedup = Estimate{0.5 * static_cast<double>(1 + random() % 6)};
      one.error = Estimate{0.125 * static_cast<double>(random() % 4)};
    }
    sort_variants(all);
    for (const Series& one : all) {
      const double speedup = one.speedup->value, error = one.error->value;
      const bool is_beaten = std::ranges::any_of(all, [&](const Series& other) {
        return other.speedup->value >= speedup && other.error->value <= error &&
               (other.speedup->value > speedup || other.error->value < error);
      });
      REQUIRE(one.verdict == (speedup <= 1 ? Verdict::kBad
                              : is_beaten  ? Verdict::kDominated
                                           : Verdict::kOptimal));
    }
  }
}

TEST_CASE("drift between two occasions raises few false alarms, and hides no large slow-down", "[method]") {
  std::mt19937 random(2);
  std::normal_distribution<double> drift(0, 0.04), noise(0, 0.01);
  const auto occasion = [&](const std::string& key, double time) {
    time *= std::exp(drift(random));
    std::vector<double> times(10);
    for (double& one : times) one = time * std::exp(noise(random));
    return timed(key, times);
  };
  int false_alarms = 0, caught = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    false_alarms += compared(occasion("old", 1), occasion("new", 1)).is_regression();
    caught += compared(occasion("old", 1), occasion("new", 1.4)).is_regression();
  }
  CHECK(false_alarms <= 50);
  CHECK(caught >= 990);
}

TEST_CASE("runs in turns show a small slow-down through any drift", "[method]") {
  std::mt19937 random(4);
  std::normal_distribution<double> drift(0, 0.1), noise(0, 0.03);
  const auto alarms = [&](double slow_down) {
    int count = 0;
    for (int trial = 0; trial < 300; ++trial) {
      Findings before = timed("old", {}), after = timed("new", {});
      double speed = 1;
      const auto run_more = [&](const Series& series) {
        const std::size_t had = series.runs.size();
        for (std::size_t i = 0; had < 700 && i < std::max<std::size_t>(had, 6); ++i) {
          speed *= std::exp(drift(random));
          add_run(before.series[0], speed * std::exp(noise(random)));
          add_run(after.series[0], speed * slow_down * std::exp(noise(random)));
        }
        return had < 700;
      };
      run_more(after.series[0]);
      count += !passes(compare(before, after, {}, run_more));
    }
    return count;
  };
  CHECK(alarms(1) <= 15);
  CHECK(alarms(1.05) >= 290);
}

TEST_CASE("compare gives a verdict only where it can", "[method]") {
  const std::vector<double> ones(5, 1), twos(5, 2);
  CHECK(compared(timed("a", {1}, true), timed("b", {1.02}, true)).time == Change::kWorse);
  CHECK(compared(timed("a", {1}, true), timed("b", {1.002}, true)).time == Change::kSame);
  CHECK(compared(timed("a", twos), timed("b", ones)).time == Change::kBetter);
  CHECK(compared(timed("a", {1}), timed("b", {2})).is_incomplete);
  CHECK(compared(timed("a", {1, 2}), timed("b", {10, 30})).is_incomplete);
  CHECK(compared(timed("a", ones), timed("b", std::vector(5, 1.05))).time == Change::kInconclusive);
  CHECK(passes(compare(timed("a", ones), timed("a", twos), {})));

  Findings slower = timed("b", twos);
  SECTION("the program waited for its core") {
    for (Run& run : slower.series[0].runs) run.contention = 0.5;
    CHECK(compared(timed("a", ones), slower).time == Change::kInconclusive);
  }
  SECTION("the CPU differs") {
    slower.series[0].hardware = "another";
    CHECK(compared(timed("a", ones), slower).is_incomplete);
  }
  SECTION("the inputs differ") {
    slower.series[0].inputs_hash = "other";
    CHECK(compared(timed("a", ones), slower).is_incomplete);
  }
  SECTION("one is from a board and one from the emulator") {
    Findings board = timed("b", twos, true);
    board.series[0].emulated = false;
    CHECK_THROWS_WITH(compared(timed("a", ones, true), board), Contains("no program in common"));
  }
  SECTION("it fails now") {
    slower.series[0].runs[0].status = Status::kCrashed;
    slower.series[0].verdict = Verdict::kBad;
    CHECK(compared(timed("a", twos), slower).is_regression());
    CHECK_FALSE(compared(slower, slower).is_regression());
  }
  SECTION("it is not measured now") {
    const Findings before = timed("a", twos);
    CHECK(passes(compare(before, slower, {})));
    const bool is_rig_error = GENERATE(true, false);
    for (Run& run : slower.series[0].runs) {
      run.roi_seconds.reset();
      if (is_rig_error) run.status = Status::kRigError;
    }
    CHECK_FALSE(passes(compare(before, slower, {})));
    CHECK_THAT(format_comparisons(compare(before, slower, {})),
               Contains("NOT COMPARED") && Contains("1 not compared"));
    CHECK_FALSE(passes(compare(slower, slower, {})));
  }
  SECTION("an output that nothing scores differs now") {
    Findings before = timed("a", twos);
    before.series[0].output_differs = false;
    slower.series[0].output_differs = true;
    CHECK(compared(before, slower).is_regression());
  }
  SECTION("errors") {
    Findings rescored = scored({0.1, 0.1});
    rescored.series[0].scorer_hash = "another script";
    CHECK(compared(rescored, scored({0.1, 0.1})).is_incomplete);
    CHECK(compared(scored({0.1, 0.1}), scored({0.11, 0.11})).error == Change::kWorse);
    CHECK(compared(scored({0, 0}), scored({0, 0})).error == Change::kSame);
    CHECK(compared(scored({0.1, 0.2, 0.05}), scored({0.2, 0.08, 0.15})).error == Change::kInconclusive);
  }
}

TEST_CASE("a journal that is cut at any byte gives just its whole lines", "[method]") {
  const fs::path folder = fresh_folder("experiment journal");
  Run stored;
  stored.repetition = 7;
  stored.reason = "two\nlines";
  const std::string line = to_json_line(stored), text = line + line;
  for (std::size_t size = 0; size <= text.size(); ++size) {
    write_file(folder / "writer.log", text.substr(0, size));
    std::size_t runs = 0;
    Journal(folder).read(
        [&](std::string_view read) { runs += run_from_json_line(read).value().repetition == 7; });
    REQUIRE(runs == size / line.size());
    REQUIRE((size >= line.size() - 1 || !run_from_json_line(text.substr(0, size))));
  }
}
