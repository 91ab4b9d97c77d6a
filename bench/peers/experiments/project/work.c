// Updates a table at random, so that its time depends on the caches as well as on the core.
#include <accept/roi.h>
#include <stdio.h>

#ifndef STEPS
#define STEPS 0
#endif
#ifndef EDITION
#define EDITION 0
#endif

volatile int edition = 1 + EDITION;
static unsigned table[1 << 18];

int main(void) {
  unsigned state = 1;
  accept_roi_begin();
  for (long step = 0; step < STEPS; ++step) {
    state = state * 1664525 + 1013904223;
    table[state >> 14] += state;
  }
  accept_roi_end();
  printf("%u\n", table[state >> 14]);
  return 0;
}
