#include "runs/eval.hpp"

#include <sstream>

#include "results/result_folder.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

constexpr char kEvalDriver[] =
#include "runs/eval_driver.py.inc"
    ;

// ACCEPT took its time lines out of the text, and left the line break that began each.
std::string text_as_accept_left_it(const fs::path& result_folder) {
  const std::string console = read_file(result_folder / kConsoleFile);
  const fs::path file = result_folder / kRegionEndsFile;
  std::istringstream ends(fs::exists(file) ? read_file(file) : "");
  std::string text;
  std::size_t copied = 0;
  for (std::size_t offset = 0, regions = 0; ends >> offset >> regions && offset <= console.size();
       copied = offset) {
    text.append(console, copied, offset - copied).append(regions, '\n');
  }
  return text.append(console, copied);
}

void lay_out_for_eval(const fs::path& result_folder, const fs::path& view) {
  fs::copy(result_folder / kFilesFolder, view, fs::copy_options::recursive);
  fs::copy_file(result_folder / kConsoleFile, view / kConsoleFile, fs::copy_options::skip_existing);
  if (!fs::exists(view / "output.txt"))
    write_file(view / "output.txt", text_as_accept_left_it(result_folder));
}

}  // namespace

double run_eval(const fs::path& script, const fs::path& precise_folder, const fs::path& folder) {
  constexpr double kPatience = 600;
  const TemporaryFolder views;
  const fs::path precise = views.path() / "precise", relaxed = views.path() / "relaxed",
                 answer = views.path() / "score";
  lay_out_for_eval(precise_folder, precise);
  lay_out_for_eval(folder, relaxed);
  const Finished finished =
      run_command({.arguments = {"python3", "-B", "-c", kEvalDriver, script, precise, relaxed, answer},
                   .scratch = views.path()},
                  kPatience);
  if (!finished.succeeded || !fs::exists(answer)) {
    fail("{} failed:\n{}", script.native(), last_lines(finished.output, 14));
  }
  return std::strtod(read_file(answer).c_str(), nullptr);
}

}  // namespace Accept
