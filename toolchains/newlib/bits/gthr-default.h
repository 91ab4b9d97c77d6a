// libstdc++'s view of <pthread.h>. A mutex must remain an int, since the compiled std::filebuf holds one.
#pragma once

#include <pthread.h>

typedef pthread_t __gthread_t;
typedef pthread_key_t __gthread_key_t;
typedef pthread_once_t __gthread_once_t;
typedef pthread_mutex_t __gthread_mutex_t;
typedef pthread_mutex_t __gthread_recursive_mutex_t;
typedef pthread_cond_t __gthread_cond_t;
typedef struct timespec __gthread_time_t;

#define __GTHREAD_ONCE_INIT PTHREAD_ONCE_INIT
#define __GTHREAD_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define __GTHREAD_RECURSIVE_MUTEX_INIT PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP
#define __GTHREAD_COND_INIT PTHREAD_COND_INITIALIZER

#define __gthread_active_p() 0
#define __gthread_self ::pthread_self
#define __gthread_equal ::pthread_equal
#define __gthread_yield ::sched_yield
#define __gthread_mutex_destroy ::pthread_mutex_destroy
#define __gthread_mutex_lock ::pthread_mutex_lock
#define __gthread_mutex_trylock ::pthread_mutex_trylock
#define __gthread_mutex_timedlock ::pthread_mutex_timedlock
#define __gthread_mutex_unlock ::pthread_mutex_unlock
#define __gthread_recursive_mutex_destroy ::pthread_mutex_destroy
#define __gthread_recursive_mutex_lock ::pthread_mutex_lock
#define __gthread_recursive_mutex_trylock ::pthread_mutex_trylock
#define __gthread_recursive_mutex_timedlock ::pthread_mutex_timedlock
#define __gthread_recursive_mutex_unlock ::pthread_mutex_unlock
#define __gthread_cond_destroy ::pthread_cond_destroy
#define __gthread_cond_signal ::pthread_cond_signal
#define __gthread_cond_broadcast ::pthread_cond_broadcast
#define __gthread_cond_wait ::pthread_cond_wait
#define __gthread_cond_timedwait ::pthread_cond_timedwait

// Unlike pthread_once(), it lets an exception through, and may then be called again.
extern "C" int __gthread_once(__gthread_once_t*, void (*)());
