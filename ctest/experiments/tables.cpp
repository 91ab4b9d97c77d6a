#include "experiments/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "results/metrics.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

class CsvRow {
 public:
  explicit CsvRow(std::string& csv) : csv_(csv) {}
  CsvRow(const CsvRow&) = delete;
  ~CsvRow() { csv_.back() = '\n'; }

  // A spreadsheet would run text that starts like a formula, quoted or not.
  CsvRow& operator<<(std::string_view text) {
    const bool is_formula = text.find_first_of("\t\r") == 0 || trimmed(text).find_first_of("=+-@") == 0;
    if (is_formula || text.find_first_of(",;\t\"\r\n") != text.npos) {
      csv_ += fmt::format("\"{}{}\"", is_formula ? "'" : "", replace_all(text, "\"", "\"\""));
    } else {
      csv_ += text;
    }
    csv_ += ',';
    return *this;
  }
  CsvRow& operator<<(std::optional<double> number) {
    csv_ += number ? fmt::format("{},", *number) : ",";
    return *this;
  }
  CsvRow& operator<<(const std::optional<Estimate>& estimate) {
    return estimate ? *this << std::optional(estimate->value) << estimate->low << estimate->high
                    : *this << ""
                            << ""
                            << "";
  }
  CsvRow& operator<<(double number) { return *this << std::optional(number); }
  CsvRow& operator<<(const Series& series) {
    return *this << series.name << series.benchmark << series.platform << (series.emulated ? "true" : "false")
                 << series.phase;
  }

 private:
  std::string& csv_;
};

// Programs' text must not steer the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  return text;
}

std::string format_phase(const std::vector<const Series*>& all) {
  constexpr std::size_t kLongestInline = 60;
  std::vector<std::vector<std::string>> rows{kSeriesHeadings};
  std::string notes;
  for (const Series* series : all) {
    rows.push_back(cells_of(*series));
    const std::string reason = printable(series->reason);
    if (reason.size() <= kLongestInline && reason.find('\n') == reason.npos) {
      rows.back().push_back(reason);
    } else {
      notes += fmt::format("{}: {}\n", series->name, replace_all(reason, "\n", "\n  "));
    }
  }
  return fmt::format("{}, {} inputs\n{}{}\n", all.front()->place(), all.front()->phase,
                     format_table(rows, std::string(kSeriesAlignment) + 'l'), notes);
}

}  // namespace

std::vector<Chapter> chapters_of(const Findings& findings) {
  std::vector<Chapter> chapters;
  for (auto first = findings.series.begin(); first != findings.series.end();) {
    const auto end = std::find_if(first + 1, findings.series.end(), [&](const Series& series) {
      return series.benchmark != first->benchmark || series.place() != first->place();
    });
    const auto test =
        std::find_if(first + 1, end, [](const Series& series) { return series.phase == "test"; });
    chapters.push_back({{first, test}, {test, end}});
    first = end;
  }
  return chapters;
}

std::vector<const Series*> worth_having(const Chapter& chapter) {
  std::vector<const Series*> chosen;
  for (const Series& series : chapter.test.empty() ? chapter.training : chapter.test) {
    const bool has_won = series.verdict == Verdict::kOptimal ||
                         (series.verdict == Verdict::kDominated && !chapter.test.empty());
    if (has_won && series.speedup) chosen.push_back(&series);
  }
  return chosen;
}

std::vector<std::string> cells_of(const Series& series) {
  std::vector<std::string> cells{series.name,
                                 std::to_string(std::ranges::count_if(series.runs, &Run::started)),
                                 series.seconds ? format_seconds(series.seconds->value) : "-"};
  const auto add = [&](const std::optional<Estimate>& estimate, const auto& format) {
    const bool has_width = estimate && estimate->low && estimate->high > estimate->low;
    cells.push_back(estimate ? format(estimate->value) : "-");
    cells.push_back(has_width                   ? format(*estimate->low) + " to " + format(*estimate->high)
                    : estimate && estimate->low ? "no spread"
                                                : "");
  };
  add(series.speedup, [](double speedup) {
    return speedup < 1e4 ? fmt::format("{:.2f}x", speedup) : fmt::format("{:.0e}x", speedup);
  });
  add(series.error, [&](double error) { return format_error(series.metric, error); });
  cells.emplace_back(name_of(series.verdict));
  return cells;
}

std::string format_findings(const Findings& findings) {
  std::string text = fmt::format("\n{}/results.json\n\n", findings.build_folder);
  const std::vector<Chapter> chapters = chapters_of(findings);
  for (auto chapter = chapters.begin(); chapter != chapters.end();) {
    const std::string place = chapter->training.front().place();
    std::vector<const Series*> training, test;
    std::vector<std::string> winners, doubtful;
    for (; chapter != chapters.end() && chapter->training.front().place() == place; ++chapter) {
      for (const Series& series : chapter->training) training.push_back(&series);
      for (const Series& series : chapter->test) test.push_back(&series);
      for (const Series* series : worth_having(*chapter))
        (is_within_noise(*series) ? doubtful : winners).push_back(series->name);
    }
    text += format_phase(training) + (test.empty() ? "" : format_phase(test));
    text +=
        fmt::format("Worth having on {}: {}\n", place, winners.empty() ? "no variant" : join(winners, ", "));
    if (!doubtful.empty())
      text += fmt::format("Too close to call without more repetitions: {}\n", join(doubtful, ", "));
    text += '\n';
  }
  if (std::ranges::any_of(findings.series, &Series::emulated)) text += fmt::format("{}\n\n", kEmulatedCaveat);
  if (std::ranges::any_of(findings.series, was_disturbed)) text += fmt::format("{}\n\n", kDisturbedCaveat);
  return text;
}

std::string runs_as_csv(const Findings& findings) {
  std::string csv =
      "name,benchmark,platform,emulated,phase,repetition,status,roi_seconds,error,hardware,board,node,slurm_"
      "job,"
      "started,ended,reason\n";
  for (const Series& series : findings.series) {
    for (const Run& run : series.runs) {
      CsvRow(csv) << series << run.repetition << name_of(run.status) << run.roi_seconds << run.error
                  << run.hardware << run.board << run.node << run.slurm_job << run.started << run.ended
                  << run.reason;
    }
  }
  return csv;
}

std::string series_as_csv(const Findings& findings) {
  std::string csv =
      "name,benchmark,platform,emulated,phase,hardware,verdict,seconds,seconds_low,seconds_high,speedup,"
      "speedup_low,speedup_high,error,error_low,error_high,metric,reason\n";
  for (const Series& series : findings.series) {
    CsvRow(csv) << series << series.hardware << name_of(series.verdict) << series.seconds << series.speedup
                << series.error << series.metric << series.reason;
  }
  return csv;
}

}  // namespace Accept::experiments
