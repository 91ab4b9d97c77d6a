#include <pthread.h>
#include <stdio.h>

int gethostname(char* name, size_t size) { return snprintf(name, size, "mine") < 0; }

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                   void* argument) {
  (void)attributes;
  *thread = pthread_self();
  return start(argument) != NULL;
}
