#include <cmath>

#include "results/metrics.hpp"
#include "runs/execute.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

constexpr char kEvalDriver[] =
#include "runs/eval_driver.py.inc"
    ;

// An eval.py sees the files that the program wrote, and the console text under each name that ACCEPT gave it.
void lay_out_for_eval(const fs::path& result_folder, const fs::path& view) {
  fs::copy(result_folder / kFilesFolder, view, fs::copy_options::recursive);
  for (const char* name : {kConsoleFile, "output.txt", "zynqlog.txt"}) {
    fs::copy_file(result_folder / kConsoleFile, view / name, fs::copy_options::skip_existing);
  }
}

double run_eval(const fs::path& script, const fs::path& precise_folder, const fs::path& folder) {
  constexpr double kPatience = 600;
  const TemporaryFolder views;
  lay_out_for_eval(precise_folder, views.path() / "precise");
  lay_out_for_eval(folder, views.path() / "approximate");
  const Finished finished =
      run_command({.arguments = {"python3", "-B", "-c", kEvalDriver, script, views.path() / "precise",
                                 views.path() / "approximate"},
                   .scratch = views.path()},
                  kPatience);
  if (!finished.succeeded) fail("{} failed:\n{}", script.native(), last_lines(finished.output, 12));
  const std::string answer(last_lines(finished.output, 1));
  char* end = nullptr;
  const double error = std::strtod(answer.c_str(), &end);
  if (*end || !std::isfinite(error) || error < 0) fail("score() of {} returned {}", script.native(), answer);
  return error;
}

}  // namespace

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
