// What the runner hands to a host program.
#pragma once

#include <csignal>
#include <cstdint>

namespace Accept::handover {

constexpr char kVariable[] = "ACCEPT_RUN";
constexpr char kWithData[] = "data";
constexpr char kWithoutData[] = "plain";

// Above the numbers that a program's own files usually get.
constexpr int kWireFd = 60;
constexpr int kDataFd = 61;

// The wire is a new file that carries no console text, so a fixed token is enough.
constexpr std::uint64_t kToken = 1;

constexpr int kDeadlineSignal = SIGVTALRM;  // Few programs use it, and it dumps no core.

}  // namespace Accept::handover
