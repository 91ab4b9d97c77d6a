// Which programs run where.
#pragma once

#include <deque>

#include "boards/config.hpp"
#include "experiments/settings.hpp"
#include "experiments/trial.hpp"

namespace Accept::experiments {

// A benchmark and its variants, of one build folder, on one platform.
struct Study {
  std::deque<Trial> training, test;  // The same programs in both, with the benchmark first.
  std::string scorer;
  std::mutex analysis_mutex;
};

// A place whose times compare: the host, or all real or all emulated boards of one model, clock and ps7_init.
struct Platform {
  std::string key;
  std::string hardware;  // Empty for a cluster, whose nodes speak for themselves.
  std::vector<BoardConfig> boards;
  std::deque<Study> studies;

  bool is_host() const { return boards.empty(); }
  bool is_emulated() const { return !is_host() && boards.front().emulated; }
};

std::string hardware_of(const BoardConfig& board);

// Each benchmark goes to every platform that suits it. No run is loaded yet.
std::deque<Platform> make_plan(const Settings& settings);

// For --dry-run.
std::string format_plan(const std::deque<Platform>& plan, const Settings& settings);

}  // namespace Accept::experiments
