// Prints the numbers below 300, and after each n ends n % 3 regions. Then it leaves as its name says.
#include <accept/roi.h>
#include <accept/runtime.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CASE(name) (strcmp(argv[1], name) == 0)

static void* time_regions(void* count) {
  for (size_t i = 0; i < (size_t)count; ++i) {
    accept_roi_begin();
    for (volatile int turn = 0; turn < 100; ++turn) continue;
    accept_roi_end();
  }
  return NULL;
}

#ifdef __linux__
#include <pthread.h>
#include <sys/wait.h>

static void leave_as_a_process(char** argv) {
  if (CASE("by-exec")) execlp("true", "true", NULL);
  if (CASE("by-fork") && fork() == 0) {
    time_regions((void*)5);
    abort();
  }
  wait(NULL);
  if (CASE("by-threads")) {
    pthread_t threads[4];
    for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, time_regions, (void*)50000);
    for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
  }
}
#endif

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (size_t n = 0; n < 300; ++n) {
    printf("%zu,", n);
    time_regions((void*)(n % 3));
  }
  fflush(stdout);
  accept_report_counter("early", 1);
#ifdef __linux__
  leave_as_a_process(argv);
#endif
  accept_roi_begin();
  if (CASE("by-_exit")) _exit(0);
  if (CASE("by-_Exit")) _Exit(0);
  if (CASE("by-quick_exit")) quick_exit(0);
  if (CASE("by-abort")) abort();
  if (CASE("by-kill")) raise(SIGKILL);
  while (CASE("by-hang")) sleep(1);
  return 0;
}
