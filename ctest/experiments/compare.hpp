// `accept compare`: whether programs have become slower or less accurate between two experiments.
#pragma once

#include "experiments/findings.hpp"

namespace Accept::experiments {

struct Tolerances {
  double threshold = 0.01;  // The least change that matters, as a fraction of the old time or error.
  double drift = 0.1;       // How far a host's speed may move between two occasions.
};

enum class Change { kNotCompared, kSame, kBetter, kWorse, kInconclusive };

struct Comparison {
  const Series *before, *after;  // One is null if only the other experiment has the program.
  Change time = Change::kNotCompared, error = Change::kNotCompared;
  std::optional<Estimate> ratio{};  // New time over old. The interval allows for drift.
  bool broke = false;
  bool unmeasured = false;  // The old experiment has a time or an error that the new one lacks.
  std::string remark{};

  bool is_regression() const { return broke || time == Change::kWorse || error == Change::kWorse; }
};

// Points into both. Fails if they have nothing in common.
std::vector<Comparison> compare(const Findings& before, const Findings& after, const Tolerances& tolerances);

// Something was compared, nothing is worse, and all that was measured before is measured now.
bool passes(const std::vector<Comparison>& comparisons);

std::string format_comparisons(const std::vector<Comparison>& comparisons);

}  // namespace Accept::experiments
