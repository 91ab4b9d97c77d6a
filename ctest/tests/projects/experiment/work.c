// A program whose time and error are set by macros, and which leaves a mark each time that it runs.
#define _GNU_SOURCE
#include <accept/roi.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef COST
#define COST 100
#endif
#ifndef ANSWER
#define ANSWER 100
#endif

#ifdef __linux__
#include <errno.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

// The host's clock is replaced, so that verdicts do not depend on the machine's load.
int clock_gettime(clockid_t clock, struct timespec* now) {
  static long reads;
  (void)clock;
  *now = (struct timespec){.tv_nsec = ++reads * COST * 1000};
  return 0;
}

// Appends "<name> <CPUs allowed>" to the file $MARKS. Then it takes $PAUSE microseconds, and waits for as
// long as the file $GATE exists.
static void leave_mark(void) {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof cpus, &cpus);
  FILE* const marks = getenv("MARKS") ? fopen(getenv("MARKS"), "a") : NULL;
  if (marks) {
    fprintf(marks, "%s %d\n", program_invocation_short_name, CPU_COUNT(&cpus));
    fclose(marks);
  }
  if (getenv("PAUSE")) usleep(atoi(getenv("PAUSE")));
  while (getenv("GATE") && access(getenv("GATE"), F_OK) == 0) usleep(10000);
}
#else
static void leave_mark(void) {}
#endif

int main(int argc, char** argv) {
  (void)argc, (void)argv;
  leave_mark();
#ifndef NO_REGION
  accept_roi_begin();
  for (volatile int i = 0; i < COST * 100; ++i) continue;
  accept_roi_end();
#endif
#ifdef WITH
#include WITH
#endif
  printf("%d\n", ANSWER);
  return 0;
}
