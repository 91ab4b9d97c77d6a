// Unnamed semaphores.
#pragma once

#include <time.h>

typedef struct {
  int __value;
} sem_t;

__BEGIN_DECLS
int sem_init(sem_t*, int, unsigned);
int sem_destroy(sem_t*);
int sem_getvalue(sem_t*, int*);
int sem_post(sem_t*);
int sem_wait(sem_t*);
int sem_trywait(sem_t*);
int sem_timedwait(sem_t*, const struct timespec*);
__END_DECLS
