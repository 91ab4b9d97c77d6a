#include "experiments/lanes/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <thread>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

constexpr double kCommandSeconds = 120;
constexpr double kCancelSeconds = 60;

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

std::optional<std::size_t> number_after(const std::string& text, std::string_view name) {
  const std::size_t at = text.find(name);
  if (at == text.npos) return {};
  return std::strtoul(text.c_str() + text.find('=', at) + 1, nullptr, 10);
}

std::string own_user() { return fmt::format("--user={}", getuid()); }

}  // namespace

std::vector<std::string> as_single_words(const std::vector<std::string>& options) {
  const std::string lines = replace_all(join(options, " "), " -", "\n-");
  std::vector<std::string> words;
  for (const std::string_view line : split(lines, '\n')) {
    std::string word(trimmed(line));
    if (const std::size_t space = word.find(' '); space < word.find('='))
      word.replace(space, word.find_first_not_of(' ', space) - space, word.starts_with("--") ? "=" : "");
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

bool JobState::has_ended() const {
  return starts_with_any(state, {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
                                 "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "SPECIAL_EXIT", "TIMEOUT"});
}

bool JobState::cannot_start() const {
  const bool is_above_a_limit = reason.find("PerJob") != reason.npos;
  return state == "PENDING" &&
         (is_above_a_limit || reason.ends_with("held") ||
          starts_with_any(reason, {"AccountNotAllowed", "BadConstraints", "DependencyNeverSatisfied",
                                   "Invalid", "JobHeld", "JobHold", "Partition", "QOSNotAllowed"}));
}

std::string Slurm::ask(std::vector<std::string> command, bool is_cancellable,
                       const std::string& input) const {
  const std::string name = command.front();
  const Fd in = memory_file(input), out = memory_file(), errors = memory_file();
  // These would change which jobs are listed or cancelled, or make sbatch block.
  std::vector<std::string> cleaned{"env", "-u", "SBATCH_WAIT", "-u", "SBATCH_ARRAY_INX"};
  for (char** variable = environ; *variable; ++variable) {
    if (starts_with_any(*variable, {"SQUEUE_", "SCANCEL_"}))
      cleaned.insert(cleaned.end(), {"-u", std::string(*variable, std::strcspn(*variable, "="))});
  }
  command.insert(command.begin(), cleaned.begin(), cleaned.end());
  Process process({.arguments = command, .descriptors = {{0, in.get()}, {1, out.get()}, {2, errors.get()}}});
  std::optional<int> status;
  for (const Deadline end = after(kCommandSeconds); !(status = process.wait(after(kPollSeconds)));) {
    if (is_cancellable && session_.is_cancelled()) throw Cancelled();
    if (is_past(end)) fail<SlurmError>("{} did not answer in {} s", name, kCommandSeconds);
  }
  if (status != 0) fail<SlurmError>("{} failed: {}", name, last_lines(read_all(errors.get()), 4));
  return read_all(out.get());
}

std::size_t Slurm::array_limit() const {
  constexpr std::size_t kSlurmsDefault = 1001;
  const std::string config = ask({"scontrol", "show", "config"}, true);
  const std::size_t limit = number_after(config, "MaxArraySize").value_or(kSlurmsDefault);
  return std::min(limit, number_after(config, "max_array_tasks").value_or(limit));
}

std::vector<std::string> Slurm::submit(const std::string& script, std::size_t count, const fs::path& folder,
                                       const std::vector<std::string>& options) const {
  std::vector<std::string> command{"sbatch"};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {"--parsable", "--no-requeue", "--job-name=" + name_, "--chdir=/",
                                 fmt::format("--output={}/{}.log", replace_all(folder.native(), "%", "%%"),
                                             count ? "%A_%a" : "%j")});
  if (count > 0) command.push_back(fmt::format("--array=0-{}", count - 1));
  const std::string answer = ask(command, true, script);
  const long job = std::atol(std::string(last_lines(answer, 1)).c_str());
  if (job <= 0) fail<SlurmError>("sbatch gave no job id: {}", answer);
  if (count == 0) return {std::to_string(job)};
  std::vector<std::string> ids;
  for (std::size_t task = 0; task < count; ++task) ids.push_back(fmt::format("{}_{}", job, task));
  return ids;
}

std::map<std::string, JobState> Slurm::states() const { return states(true); }

std::map<std::string, JobState> Slurm::states(bool is_cancellable) const {
  const std::string table = ask({"squeue", "--noheader", "--all", "--array", "--states=all", own_user(),
                                 "--name=" + name_, "--format=%i|%T|%r|"},
                                is_cancellable);
  std::map<std::string, JobState> states;
  for (const std::string_view line : split(table, '\n')) {
    const std::vector<std::string_view> cells = split(line, '|');
    if (cells.size() == 3) states[std::string(cells[0])] = {std::string(cells[1]), std::string(cells[2])};
  }
  return states;
}

void Slurm::cancel_all() const {
  const Deadline began = Clock::now();
  do {
    ask({"scancel", own_user(), "--name=" + name_}, false);
    if (std::ranges::all_of(states(false), [](const auto& job) { return job.second.has_ended(); })) return;
    std::this_thread::sleep_until(after(0.1 + seconds_since(began) / 4));
  } while (seconds_since(began) < kCancelSeconds);
  fail<SlurmError>("the jobs named {} have not ended {} s after scancel", name_, kCancelSeconds);
}

}  // namespace Accept::experiments
