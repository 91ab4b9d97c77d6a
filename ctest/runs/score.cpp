#include "results/metrics.hpp"
#include "runs/eval.hpp"
#include "runs/execute.hpp"
#include "support/error.hpp"

namespace Accept {

double error_between(const Description& variant, const fs::path& precise_folder, const fs::path& folder) {
  if (!variant.eval.empty()) return run_eval(variant.eval, precise_folder, folder);
  const fs::path output =
      variant.output.empty() ? fs::path(kConsoleFile) : fs::path(kFilesFolder) / variant.output;
  if (!fs::exists(precise_folder / output))
    fail("{} did not write its OUTPUT, {}", variant.benchmark, variant.output);
  if (!fs::exists(folder / output)) fail("{} did not write its OUTPUT, {}", variant.name, variant.output);
  return measure_error(variant.metric, output.filename().native(), read_file(precise_folder / output),
                       read_file(folder / output));
}

void score(const Description& variant, const fs::path& precise_folder, const fs::path& folder,
           Result& result) {
  if (!variant.is_variant() || result.status != Status::kPassed) return;
  try {
    if (!fs::exists(precise_folder / kResultFile)) fail("{} has not run", variant.benchmark);
    const Result precise = load_result(precise_folder);
    if (precise.status == Status::kSkipped) return result.end_as(precise.status, precise.reason);
    if (precise.status != Status::kPassed) fail("{} did not pass", variant.benchmark);
    const bool comparable = precise.emulated == result.emulated && precise.model == result.model;
    if (comparable && precise.roi_seconds && result.roi_seconds > 0)
      result.speedup = *precise.roi_seconds / *result.roi_seconds;
    if (!variant.is_scored()) return;
    result.metric = variant.eval.empty() ? variant.metric : variant.eval.filename().native();
    result.max_error = variant.max_error;
    result.error = error_between(variant, precise_folder, folder);
  } catch (const std::exception& error) {
    return result.end_as(Status::kFailed, fmt::format("it cannot be scored: {}", error.what()));
  }
  if (!(*result.error <= variant.max_error)) {
    result.end_as(Status::kFailed, fmt::format("its error of {} is above MAX_ERROR, {}",
                                               format_error(result.metric, *result.error),
                                               format_error(result.metric, variant.max_error)));
  }
}

}  // namespace Accept
