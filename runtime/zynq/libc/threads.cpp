// The one thread, and its keys.
#include "zynq/libc/threads.hpp"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "zynq/text.hpp"
#include "zynq/zynq.hpp"

namespace Accept::zynq {
namespace {

constexpr pthread_t kMainThread = 1;

struct Key {
  bool exists;
  void (*destructor)(void*);
  void* value;
} keys[PTHREAD_KEYS_MAX];

bool is_key(pthread_key_t key) { return key < PTHREAD_KEYS_MAX && keys[key].exists; }

}  // namespace

void wait_forever(const char* what) {
  static Text cause;
  crash((cause << "deadlock: the only thread waits for " << what).c_str());
}

}  // namespace Accept::zynq

using namespace Accept::zynq;

extern "C" {

[[gnu::weak]] __pthread_cleanup* __pthread_cleanups;

[[gnu::weak]] int pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*) {
  crash("the program started a second thread, and a program on the Zynq has only one");
}

[[gnu::weak]] pthread_t pthread_self() { return kMainThread; }
[[gnu::weak]] int pthread_equal(pthread_t one, pthread_t other) { return one == other; }
[[gnu::weak]] int pthread_join(pthread_t thread, void**) { return thread == kMainThread ? EDEADLK : ESRCH; }
[[gnu::weak]] int pthread_detach(pthread_t thread) { return thread == kMainThread ? 0 : ESRCH; }
[[gnu::weak]] int sched_yield() { return 0; }

// No fork() will ever call them.
[[gnu::weak]] int pthread_atfork(void (*)(), void (*)(), void (*)()) { return 0; }

[[gnu::weak]] int pthread_cancel(pthread_t thread) {
  if (thread != kMainThread) return ESRCH;
  crash("pthread_cancel() cannot cancel the only thread");
}

[[gnu::weak]] int pthread_setcancelstate(int state, int* old) {
  static int current = PTHREAD_CANCEL_ENABLE;
  if (old) *old = current;
  current = state;
  return 0;
}

[[gnu::weak]] void pthread_exit(void*) {
  while (const __pthread_cleanup* const cleanup = __pthread_cleanups) {
    __pthread_cleanups = cleanup->__outer;
    cleanup->__routine(cleanup->__argument);
  }
  for (int round = 0; round < PTHREAD_DESTRUCTOR_ITERATIONS; ++round) {
    for (Key& key : keys) {
      void* const value = key.value;
      key.value = nullptr;
      if (value && key.destructor) key.destructor(value);
    }
  }
  exit(EXIT_SUCCESS);
}

[[gnu::weak]] int pthread_once(pthread_once_t* state, void (*function)()) {
  run_once(*state, function);
  return 0;
}

[[gnu::weak]] int pthread_attr_init(pthread_attr_t* attributes) {
  *attributes = {PTHREAD_CREATE_JOINABLE, address_of(accept_stack_top) - address_of(accept_stack_bottom)};
  return 0;
}

[[gnu::weak]] int pthread_attr_destroy(pthread_attr_t*) { return 0; }

[[gnu::weak]] int pthread_attr_getdetachstate(const pthread_attr_t* attributes, int* state) {
  *state = attributes->__detach_state;
  return 0;
}

[[gnu::weak]] int pthread_attr_setdetachstate(pthread_attr_t* attributes, int state) {
  if (state != PTHREAD_CREATE_JOINABLE && state != PTHREAD_CREATE_DETACHED) return EINVAL;
  attributes->__detach_state = state;
  return 0;
}

[[gnu::weak]] int pthread_attr_getstacksize(const pthread_attr_t* attributes, size_t* size) {
  *size = attributes->__stack_size;
  return 0;
}

[[gnu::weak]] int pthread_attr_setstacksize(pthread_attr_t* attributes, size_t size) {
  if (size < PTHREAD_STACK_MIN) return EINVAL;
  attributes->__stack_size = size;
  return 0;
}

[[gnu::weak]] int pthread_key_create(pthread_key_t* key, void (*destructor)(void*)) {
  pthread_key_t unused = 0;
  while (is_key(unused)) ++unused;
  if (unused == PTHREAD_KEYS_MAX) return EAGAIN;
  keys[unused] = {true, destructor, nullptr};
  *key = unused;
  return 0;
}

[[gnu::weak]] int pthread_key_delete(pthread_key_t key) {
  if (!is_key(key)) return EINVAL;
  keys[key] = {};
  return 0;
}

[[gnu::weak]] void* pthread_getspecific(pthread_key_t key) { return is_key(key) ? keys[key].value : nullptr; }

[[gnu::weak]] int pthread_setspecific(pthread_key_t key, const void* value) {
  if (!is_key(key)) return EINVAL;
  keys[key].value = const_cast<void*>(value);
  return 0;
}
}
