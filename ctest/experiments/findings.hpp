// What an experiment found in one build folder: the content of results.json.
#pragma once

#include "experiments/statistics.hpp"
#include "results/result_folder.hpp"

namespace Accept::experiments {

// One repetition.
struct Run {
  int repetition = 0;
  Status status = Status::kRigError;
  std::string reason{};
  bool lasting = false;  // False if its surroundings ended it, so that the next experiment tries again.
  std::optional<double> roi_seconds{};
  double contention = 0;  // The share of a host run for which other processes had its CPU.
  std::string output{};   // The hash that names its folder of outputs.
  std::optional<double> error{};

  std::string board{};
  std::string node{};  // The machine that ran a host program.
  std::string hardware{};
  std::string slurm_job{};
  double started = 0;
  double ended = 0;
  std::vector<std::string> logs{};  // Relative to the build folder.

  bool is_timed() const { return status == Status::kPassed && roi_seconds > 0; }
};

// kUndecided: it could not be measured, through no fault of the variant.
enum class Verdict { kPrecise, kOptimal, kDominated, kBad, kUndecided };

std::string_view name_of(Verdict verdict);

// The repetitions of one program on one platform and one set of inputs, and what they add up to.
struct Series {
  std::string name, benchmark, sweep, backend;
  std::string platform;  // "host" or "zynq".
  std::string hardware;  // The CPU, or the board's model and clock. Only runs on it count for time.
  bool emulated = false;
  std::string phase;  // "training" or "test".
  std::string metric;
  std::string key, elf_hash, bitstream_hash, inputs_hash;

  Verdict verdict = Verdict::kUndecided;
  std::string reason;
  std::optional<Estimate> seconds, speedup, error;
  std::vector<Run> runs;
  bool scorer_failed = false;  // Even on the benchmark's own output. It is not saved.

  bool is_variant() const { return name != benchmark; }
  std::string place() const;  // Where it ran, in words.
  const Run* first_failure() const;
};

// Whether its speed-up's interval reaches down to 1.
bool is_within_noise(const Series& series);

// Whether other processes took enough of its core to show in its time.
bool was_disturbed(const Series& series);

struct Findings {
  std::string build_folder;
  std::string version;  // Of Accept.
  double finished = 0;  // Unix time.
  double max_error = 0;
  std::vector<Series> series;  // By platform, benchmark and phase, each benchmark before its variants.
};

// Writes results.json, results.csv and summary.csv in the build folder.
void save_findings(const Findings& findings);

// From a build folder or its results.json.
Findings load_findings(const fs::path& path);

// One line of a journal. A line that was cut short gives nothing.
std::string to_json_line(const Run& run);
std::optional<Run> run_from_json_line(std::string_view line);

}  // namespace Accept::experiments
