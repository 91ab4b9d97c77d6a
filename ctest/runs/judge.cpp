#include "runs/judge.hpp"

#include "results/metrics.hpp"
#include "runs/eval.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {

void judge_run(const Description& description, const fs::path& folder, Result& result) {
  const auto console = [&] { return read_file(folder / kConsoleFile); };
  if (result.exit_code && result.exit_code == description.skip_code) {
    result.end_as(Status::kSkipped, std::string(last_lines(console(), 1)));
  } else if (result.exit_code && result.exit_code != (description.exit_code & 0xFF)) {
    result.end_as(Status::kFailed,
                  fmt::format("exit status {}, expected {}", *result.exit_code, description.exit_code));
  } else if (!description.expect.empty() && !Pattern(description.expect).found_in(console())) {
    result.end_as(Status::kFailed,
                  fmt::format("the console text does not match EXPECT \"{}\"", description.expect));
  } else if (!description.backend.empty() && result.counters["npu_rows"] == 0) {
    result.end_as(Status::kFailed,
                  "no row went through a network. Does the program call accept_npu_map or accept_npu_run?");
  }
}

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
