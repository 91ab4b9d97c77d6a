// A lane gets the missing runs of one testbed done. The lanes of an experiment work at once.
#pragma once

#include "experiments/lanes/session.hpp"
#include "experiments/plan/plan.hpp"

namespace Accept::experiments {

class Lane {
 public:
  virtual ~Lane() = default;

  // Returns once each trial has its repetitions or is over. A benchmark's comes before its variants'.
  virtual void run(const std::vector<Trial*>& trials) = 0;
};

std::unique_ptr<Lane> open_local_lane(const Settings& settings, Session& session);
std::unique_ptr<Lane> open_cluster_lane(const Settings& settings, Session& session);

// The test trials that may yet be needed, as far as the training so far can tell.
using LookAhead = std::function<std::vector<Trial*>()>;
std::unique_ptr<Lane> open_board_lane(const Testbed& testbed, LookAhead look_ahead, Session& session);

// Ends the jobs that an experiment left on the cluster when it was killed.
void cancel_abandoned_jobs(const Store& store, Session& session);

// The runs that these trials lack, a repetition at a time, and shuffled within each.
std::vector<Task> shuffled_tasks(const std::vector<Trial*>& trials);

}  // namespace Accept::experiments
