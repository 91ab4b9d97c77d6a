// What the faces of the one thread share: POSIX's, C11's and C++'s.
#pragma once

#include <pthread.h>

namespace Accept::zynq {

// Ends the run, since no other thread could end a wait for `what`.
[[noreturn]] void wait_forever(const char* what);

// Calls the function, unless a call has already returned. It is compiled both with exceptions and without.
static inline void run_once(pthread_once_t& state, void (*function)()) {
  enum { kNotRun = PTHREAD_ONCE_INIT, kRunning, kDone };
  if (state == kDone) return;
  if (state == kRunning) wait_forever("a call of a once-only function, from within that function");
  struct ResetUnlessDone {
    pthread_once_t& state;
    ~ResetUnlessDone() { state = state == kDone ? kDone : kNotRun; }
  } guard{state = kRunning};
  function();
  guard.state = kDone;
}

}  // namespace Accept::zynq
