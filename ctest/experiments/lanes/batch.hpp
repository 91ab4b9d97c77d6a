// The work of one cluster job, and the file that carries it to the node.
#pragma once

#include "experiments/store/trial.hpp"

namespace Accept::experiments {

// One repetition of a benchmark and of the variants that lack it. A round never spans two jobs, so a variant
// and its baseline are timed on one node.
struct Round {
  std::vector<Trial*> trials;  // The benchmark's is the first.
  int repetition;
};

struct Batch {
  std::vector<Round> rounds{};
  std::string writer = new_writer_name();
};

// A variant has a repetition only once its baseline has the same one on the same node.
std::vector<Round> missing_rounds(const std::vector<Trial*>& trials);

// Shuffled, and packed into batches of about `seconds`. Where it is not known how long a benchmark takes, one
// of its rounds goes ahead to find out, and the rest are left out.
std::vector<Batch> pack_rounds(std::vector<Round> rounds, double seconds);

void save_batch(const fs::path& file, const Batch& batch);

// On a node of the cluster: does the runs in one job's file.
void run_cluster_task(const std::string& file);

}  // namespace Accept::experiments
