#pragma once

#include <chrono>

namespace Accept {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

// How long a wait may go on before it looks again whether it is still wanted.
constexpr double kPollSeconds = 0.05;

inline Deadline after(double seconds, Deadline from = Clock::now()) {
  return from + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

inline bool is_past(Deadline deadline) { return Clock::now() >= deadline; }

inline double seconds_since(Deadline start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

inline double unix_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace Accept
