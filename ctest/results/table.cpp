#include <fmt/core.h>

#include <algorithm>

#include "results/metrics.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace Accept {

std::string format_results(const std::vector<Result>& results) {
  std::vector<std::vector<std::string>> rows{
      {"Test", "Back end", "Board", "Time", "", "Speed-up", "", "Error", "", "Result"}};
  for (const Result& result : results) {
    const bool precise = result.name == result.benchmark;
    rows.push_back({
        result.name,
        precise                  ? "precise"
        : result.backend.empty() ? "-"
                                 : result.backend,
        result.board,
        result.roi_seconds ? format_seconds(*result.roi_seconds) : "-",
        result.roi_seconds && result.emulated ? "emulated" : "",
        result.speedup ? fmt::format("{:.2f}x", *result.speedup) : "-",
        result.speedup.value_or(1) < 0.995 ? "slower" : "",
        result.error ? format_error(result.metric, *result.error) : "-",
        result.error ? result.metric : "",
        std::string(name_of(result.status)),
    });
  }
  std::string table = format_table(rows, "lllrlrlrll");
  for (const Result& result : results) {
    if (result.status != Status::kPassed) table += fmt::format("\n{}: {}\n", result.name, result.reason);
  }
  if (std::ranges::any_of(results, &Result::emulated)) {
    table +=
        "\nEmulated times count one instruction a cycle at the board's clock. They are not measurements "
        "of silicon.\n";
  }
  return table;
}

}  // namespace Accept
