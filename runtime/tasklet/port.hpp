// What a platform supplies to the tasklet library, beside tasklet_cores().
#pragma once

#include <accept/tasklet.hpp>
#include <atomic>
#include <cstdint>

namespace Accept::tasklet {

// A value whose change can be waited for.
struct Signal {
  std::atomic<std::uint32_t> value{0};
  std::atomic<std::uint32_t> sleepers{0};  // for the port's own use
};

namespace port {

// Runs job(body, id) for each id, so that all make progress while some wait.
void run_together(unsigned count, Job job, const void* body);

// The same for jobs that never wait.
void run_independent(unsigned count, Job job, const void* body);

// `tasklets` is the size of the waiter's group, which tells whether spinning can pay.
void wait_while(Signal& signal, std::uint32_t value, unsigned tasklets);

// Follows each change of a signal's value.
void wake(Signal& signal);

}  // namespace port
}  // namespace Accept::tasklet
