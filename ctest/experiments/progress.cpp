#include "experiments/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

namespace Accept::experiments {
namespace {

struct Standing {
  long done = 0, missing = 0;
  double seconds_left = 0;  // Infinite until each platform has finished a run.
};

// Runs are weighed by how long their kind has taken. A test trial goes by its training trial until it has
// run.
void add_platform(Standing& standing, const Platform& platform, double elapsed) {
  double spent = 0, ahead = 0;
  long done = 0, unknown = 0;
  for (const Study& study : platform.studies) {
    for (std::size_t i = 0; i < study.training.size(); ++i) {
      std::optional<double> each;
      for (const Trial* trial : {&study.training[i], &study.test[i]}) {
        if (const std::optional<double> own = trial->mean_wall_seconds()) each = own;
        done += trial->done();
        spent += trial->done() * each.value_or(0);
        standing.missing += trial->missing();
        ahead += trial->missing() * each.value_or(0);
        if (!each) unknown += trial->missing();
      }
    }
  }
  standing.done += done;
  if (ahead == 0 && unknown == 0) return;
  const double left = spent > 0 ? elapsed * (ahead / spent + static_cast<double>(unknown) / done) : INFINITY;
  standing.seconds_left = std::max(standing.seconds_left, left);
}

std::string describe_standing(const Standing& standing) {
  std::string words = fmt::format("{}/{} runs", standing.done, standing.done + standing.missing);
  if (!std::isfinite(standing.seconds_left)) return words;
  const long left = std::lround(std::ceil(standing.seconds_left));
  return words + fmt::format(", {}:{:02}:{:02} left", left / 3600, left / 60 % 60, left % 60);
}

}  // namespace

Progress::Progress(const std::deque<Platform>& plan, Session& session)
    : plan_(plan), session_(session), thread_([this] { show(); }) {}

Progress::~Progress() {
  stop_.write = {};
  thread_.join();
  session_.show_status("");
}

void Progress::show() {
  constexpr long kWidth = 30;
  const bool is_terminal = isatty(STDERR_FILENO);
  long shown = -1;
  // A log of a long experiment gets a line for each twentieth of the time so far.
  const auto pause = [&] { return is_terminal ? 0.2 : std::max(2.0, seconds_since(began_) / 20); };
  do {
    Standing standing;
    for (const Platform& platform : plan_) add_platform(standing, platform, seconds_since(began_));
    if (standing.missing == 0) continue;
    if (is_terminal) {
      const long filled = kWidth * standing.done / (standing.done + standing.missing);
      session_.show_status(
          fmt::format("[{:<{}}] {}", std::string(filled, '#'), kWidth, describe_standing(standing)));
    } else if (std::exchange(shown, standing.done) != standing.done) {
      session_.note(describe_standing(standing));
    }
  } while (wait_for_input({stop_.read.get()}, after(pause())) < 0);
}

}  // namespace Accept::experiments
