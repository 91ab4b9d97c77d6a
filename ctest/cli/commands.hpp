// Each function adds commands to the `accept` program.
#pragma once

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "boards/job.hpp"
#include "results/result_folder.hpp"

namespace Accept {

// `passed_on` is what followed "--" on the command line.
void add_run_commands(CLI::App& app, const std::vector<std::string>& passed_on);
void add_split_command(CLI::App& app);
void add_board_commands(CLI::App& app);
void add_train_commands(CLI::App& app);
void add_experiment_commands(CLI::App& app);
void add_ctest_commands(CLI::App& app);

// Ends the program with this status, unless it is 0.
inline void exit_with(int status) {
  if (status != 0) throw CLI::RuntimeError(status);
}

// Notes go to standard error. The run is cancelled once nothing reads standard output, as when CTest is
// killed.
Listener terminal_listener();

// The verdict, its reason and any backtrace.
std::string describe_ending(const Result& result);

}  // namespace Accept
