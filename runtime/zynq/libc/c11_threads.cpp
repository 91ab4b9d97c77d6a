// C11's <threads.h>, over <pthread.h>.
#include <errno.h>
#include <threads.h>

namespace {

int result_of(int error) {
  return error == 0           ? thrd_success
         : error == EBUSY     ? thrd_busy
         : error == ETIMEDOUT ? thrd_timedout
                              : thrd_error;
}

}  // namespace

extern "C" {

[[gnu::weak]] void call_once(once_flag* flag, void (*function)()) { pthread_once(flag, function); }

[[gnu::weak]] int thrd_create(thrd_t* thread, thrd_start_t start, void* argument) {
  return result_of(pthread_create(
      thread, nullptr, reinterpret_cast<void* (*)(void*)>(reinterpret_cast<void (*)()>(start)), argument));
}

[[gnu::weak]] thrd_t thrd_current() { return pthread_self(); }
[[gnu::weak]] int thrd_equal(thrd_t one, thrd_t other) { return pthread_equal(one, other); }
[[gnu::weak]] int thrd_detach(thrd_t thread) { return result_of(pthread_detach(thread)); }
[[gnu::weak]] int thrd_join(thrd_t thread, int*) { return result_of(pthread_join(thread, nullptr)); }
[[gnu::weak]] void thrd_exit(int) { pthread_exit(nullptr); }
[[gnu::weak]] void thrd_yield() { sched_yield(); }
[[gnu::weak]] int thrd_sleep(const timespec* duration, timespec* left) {
  return nanosleep(duration, left) ? -2 : 0;
}

[[gnu::weak]] int mtx_init(mtx_t* mutex, int type) {
  const pthread_mutexattr_t attributes{type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL};
  return result_of(pthread_mutex_init(mutex, &attributes));
}

[[gnu::weak]] void mtx_destroy(mtx_t* mutex) { pthread_mutex_destroy(mutex); }
[[gnu::weak]] int mtx_lock(mtx_t* mutex) { return result_of(pthread_mutex_lock(mutex)); }
[[gnu::weak]] int mtx_trylock(mtx_t* mutex) { return result_of(pthread_mutex_trylock(mutex)); }
[[gnu::weak]] int mtx_unlock(mtx_t* mutex) { return result_of(pthread_mutex_unlock(mutex)); }

[[gnu::weak]] int mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
  return result_of(pthread_mutex_timedlock(mutex, deadline));
}

[[gnu::weak]] int cnd_init(cnd_t* condition) { return result_of(pthread_cond_init(condition, nullptr)); }
[[gnu::weak]] void cnd_destroy(cnd_t* condition) { pthread_cond_destroy(condition); }
[[gnu::weak]] int cnd_signal(cnd_t* condition) { return result_of(pthread_cond_signal(condition)); }
[[gnu::weak]] int cnd_broadcast(cnd_t* condition) { return result_of(pthread_cond_broadcast(condition)); }
[[gnu::weak]] int cnd_wait(cnd_t* condition, mtx_t* mutex) {
  return result_of(pthread_cond_wait(condition, mutex));
}

[[gnu::weak]] int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
  return result_of(pthread_cond_timedwait(condition, mutex, deadline));
}

[[gnu::weak]] int tss_create(tss_t* key, tss_dtor_t destructor) {
  return result_of(pthread_key_create(key, destructor));
}
[[gnu::weak]] void tss_delete(tss_t key) { pthread_key_delete(key); }
[[gnu::weak]] void* tss_get(tss_t key) { return pthread_getspecific(key); }
[[gnu::weak]] int tss_set(tss_t key, void* value) { return result_of(pthread_setspecific(key, value)); }
}
