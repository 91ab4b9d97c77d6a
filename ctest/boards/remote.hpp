// A rig in another process: the holder that CTest's tests share, or a board at the far end of ssh.
#pragma once

#include <memory>

#include "boards/config.hpp"
#include "boards/job.hpp"

namespace Accept {

// Runs the jobs that arrive on `socket`, until it ends.
void serve_jobs(int socket, Rig& rig);

// Talks to a process that calls serve_jobs.
std::unique_ptr<Rig> open_remote(Fd socket);

// `accept serve`, on standard input and output: learns which board it is, and then runs jobs on it.
void serve_board();

// Talks to `accept serve` on the board's machine. It connects at the first run, and again after a break.
std::unique_ptr<Rig> open_over_ssh(const BoardConfig& board);

// What examine() finds on the board's machine.
struct Finding;
std::vector<Finding> examine_over_ssh(const BoardConfig& board, bool lock_only);

}  // namespace Accept
