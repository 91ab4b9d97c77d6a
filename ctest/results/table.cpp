#include <fmt/core.h>

#include <algorithm>

#include "results/metrics.hpp"
#include "results/result.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

std::string note_saturation(const Result& result) {
  const auto count = [&](const char* name) {
    return result.counters.contains(name) ? result.counters.at(name) : 0;
  };
  const std::uint64_t inputs = count("npu_saturated_inputs"), neurons = count("npu_saturated_neurons");
  if (inputs + neurons == 0) return "";
  return fmt::format(
      "\n{}: {} inputs and {} neurons saturated in the NPU. Train the network on inputs like these.\n",
      result.name, inputs, neurons);
}

}  // namespace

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
  for (const Result& result : results) table += note_saturation(result);
  if (std::ranges::any_of(results, &Result::emulated)) {
    table +=
        "\nEmulated times count one instruction a cycle at the board's clock. They are not measurements "
        "of silicon.\n";
  }
  if (std::ranges::any_of(results, [](const Result& r) { return r.backend == "fpga" && r.emulated; })) {
    table += "On the emulator, `fpga` adds the cycles of the simulated RTL, with an ideal memory.\n";
  }
  if (std::ranges::any_of(results, [](const Result& r) { return r.backend == "sim"; })) {
    table += "`sim` times a CPU that models the NPU. The NPU's own cycles are npu_cycles in result.json.\n";
  }
  return table;
}

}  // namespace Accept
