// The commands that CTest calls. They are hidden from --help.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "boards/holder.hpp"
#include "cli/commands.hpp"
#include "runs/execute.hpp"
#include "runs/judge.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

constexpr int kSkippedStatus = 77;  // The tests' SKIP_RETURN_CODE.

// The tests that our parent, a CTest, has run so far.
fs::path list_of_tests(const fs::path& build_folder) {
  return build_folder / "accept-runs" / fmt::format("ran-{}.txt", getppid());
}

std::string measurement(std::string_view name, std::optional<double> value) {
  return value ? fmt::format("<CTestMeasurement type=\"numeric/double\" name=\"{}\">{}</CTestMeasurement>\n",
                             name, *value)
               : "";
}

std::string console_excerpt(const fs::path& file) {
  constexpr std::size_t kMostShown = 32 << 10;
  std::string text = read_file(file);
  if (text.size() > kMostShown)
    text = fmt::format("[the end of {}]\n{}", file.native(), text.substr(text.size() - kMostShown));
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text;
}

void run_test(const fs::path& file) {
  Description description = load_description(file);
  const fs::path folder = description.result_folder(description.name);
  const fs::path precise_folder = description.result_folder(description.benchmark);
  // A speed-up holds only between boards of one model.
  if (description.is_variant() && description.board.empty() && description.bitstream.empty() &&
      fs::exists(precise_folder / kResultFile)) {
    description.board = load_result(precise_folder).model;
  }
  Result result =
      execute(description,
              {.folder = folder, .logs = description.build_folder / "logs", .listener = terminal_listener()});
  score(description, precise_folder, folder, result);
  save_result(folder, result);
  write_all(open_file(list_of_tests(description.build_folder), O_WRONLY | O_CREAT | O_APPEND).get(),
            description.name + '\n');

  // CTest would take a program's own tags for ours.
  const std::string words = console_excerpt(folder / kConsoleFile) + describe_ending(result);
  write_all(STDOUT_FILENO,
            replace_all(replace_all(words, "<CTest", "< CTest"), "<Dart", "< Dart") +
                measurement(result.emulated ? "emulated_roi_seconds" : "roi_seconds", result.roi_seconds) +
                measurement(result.emulated ? "emulated_speedup" : "speedup", result.speedup) +
                measurement("error", result.error));
  exit_with(result.status == Status::kPassed ? 0 : result.status == Status::kSkipped ? kSkippedStatus : 1);
}

void print_summary(const fs::path& build_folder) {
  const fs::path list = list_of_tests(build_folder);
  if (!fs::exists(list)) return;
  const std::string text = read_file(list);
  fs::remove(list);
  const std::vector<std::string_view> names = split(text, '\n');
  std::vector<Result> results;
  for (const std::string_view name : std::set(names.begin(), names.end()))
    results.push_back(load_result(build_folder / "results" / name));
  std::ranges::stable_sort(results, {}, &Result::benchmark);
  fmt::print("\n{}", format_results(results));
}

}  // namespace

void add_ctest_commands(CLI::App& app) {
  const auto add = [&](const char* name, const char* argument, void (*action)(const fs::path&)) {
    CLI::App* const command = app.add_subcommand(name)->group("");
    const auto path = std::make_shared<std::string>();
    command->add_option(argument, *path);
    command->callback([path, action] { action(*path); });
  };
  add("hold", "boards-file", start_holder);
  add("test", "description", run_test);
  add("release", "boards-file", stop_holder);
  add("summary", "build-folder", print_summary);
}

}  // namespace Accept
