// What execute() needs of a platform.
#pragma once

#include "results/decoder.hpp"
#include "runs/execute.hpp"

namespace Accept {

// The program's inputs cannot be gathered, so it fails without having run.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct InputEntry {
  fs::path name;    // Without "." or inner "..".
  fs::path source;  // Empty for a folder.
};

// INPUTS with folders opened up, each entry after the folders that lead to it.
std::vector<InputEntry> list_inputs(const Description& description);

// No Zynq-7000 has more DDR, so there is no need to read a larger file to refuse it.
constexpr std::uint64_t kMostZynqBytes = 1 << 30;

// Reads every file that the run needs.
Job make_job(const Description& description, Phase phase, bool in_place = false);

// Copies the times and counters, and the verdict of a run that reported one.
void take_transcript(const Transcript& transcript, const Description& description, Result& result);

// For eval.py. It writes nothing if there is no text.
void save_region_ends(const Transcript& transcript, const fs::path& folder);

// Each leaves stdout.txt and files/ in the folder, and the status `passed` if the program exited at all.
void run_on_host(const Description& description, const RunOptions& options, Result& result);
void run_on_zynq(const Description& description, const RunOptions& options, Result& result);

}  // namespace Accept
