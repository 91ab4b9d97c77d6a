#include "host/wait.hpp"

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>

namespace Accept::tasklet {
namespace {

bool changes_soon(const Signal& signal, std::uint32_t value) {
  for (int turn = 0; turn < 128; ++turn) {
    if (signal.value.load(std::memory_order_acquire) != value) return true;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return false;
}

}  // namespace

bool spin_while(const Signal& signal, std::uint32_t value, Clock::duration limit, Spin spin) {
  if (changes_soon(signal, value)) return true;
  for (const Clock::time_point end = Clock::now() + limit; Clock::now() < end;) {
    if (spin == Spin::kOfferCore) sched_yield();
    if (changes_soon(signal, value)) return true;
  }
  return false;
}

// `sleepers` is odd while someone may be asleep, and each wake moves it on. So only the first wake after a
// sleep costs a system call, and one that comes just before the sleep is not lost.
void sleep_once(Signal& signal, std::uint32_t value) {
  const std::uint32_t ticket = signal.sleepers.fetch_or(1) | 1;
  if (signal.value == value) syscall(SYS_futex, &signal.sleepers, FUTEX_WAIT_PRIVATE, ticket, nullptr);
}

void port::wake(Signal& signal) {
  std::uint32_t ticket = signal.sleepers;
  if (ticket % 2 == 1 && signal.sleepers.compare_exchange_strong(ticket, ticket + 1)) {
    syscall(SYS_futex, &signal.sleepers, FUTEX_WAKE_PRIVATE, INT_MAX);
  }
}

void port::wait_while(Signal& signal, std::uint32_t value, unsigned tasklets) {
  // With more tasklets than cores, a spinner would hold up the one that it waits for.
  if (tasklets <= tasklet_cores() && spin_while(signal, value, kSpinLimit, Spin::kKeepCore)) return;
  while (signal.value == value) sleep_once(signal, value);
}

}  // namespace Accept::tasklet
