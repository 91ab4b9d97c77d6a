// Ends in the way that its first argument names.
#include <accept/runtime.h>
#include <assert.h>
#include <enerc.h>
#include <math.h>
#include <msp430.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NOINLINE static __attribute__((noinline))

static volatile int zero;
static volatile long long wide_zero;
static int initialised = 41;

__attribute__((constructor)) static void construct(void) { ++initialised; }
__attribute__((destructor)) static void destroy(void) {
  if (initialised == 0) puts("destroyed");
}

NOINLINE void inner(void) { assert(zero == 1); }

NOINLINE int outer(void) {
  inner();
  return zero;
}

NOINLINE int descend(unsigned depth) { return depth == 0 ? zero : descend(depth - 1) ^ zero; }

// Writes nothing near the end of the RAM, but far below it.
NOINLINE int leap(int times) {
  char room[1900];
  room[0] = 1;
  __asm__ volatile("" ::"r"(room) : "memory");
  return times == 0 ? room[0] : leap(times - 1) + room[0];
}

NOINLINE void spin(void) {
  for (;;) zero = 0;
}

// Each turn takes 10 cycles, whichever way the simulator counts constants.
NOINLINE void count_cycles(unsigned turns) {
  accept_roi_begin();
  __asm__ volatile("1: mov r4, r4\n mov r4, r4\n jmp 2f\n 2: jmp 3f\n 3: mov r4, r4\n sub %1, %0\n jnz 1b"
                   : "+r"(turns)
                   : "r"(1));
  accept_roi_end();
}

NOINLINE int has_room(size_t count, size_t size) {
  void* volatile const room = calloc(count, size);
  return room != NULL;
}

// The simulator has no reset vector register, so it is plain memory there.
NOINLINE void pretend_watchdog_reset(void) {
  *(volatile unsigned*)0x01C0 = 0;  // The coarse timer.
  SYSRSTIV = SYSRSTIV_WDTTO;
  __asm__ volatile("br &0xFFFE");
}

int main(int argc, char** argv) {
  const char* const name = argv[1];
#define IS(word) (strcmp(name, word) == 0)
  if (IS("arguments")) {
    for (char** argument = argv + 2; *argument; ++argument) printf("<%s>", *argument);
    printf(" %d %d %d\n", argc, initialised, getchar());
    initialised = 0;
  }
  if (IS("status")) return 3;
  if (IS("counter")) accept_report_counter("samples", 1ULL << 40);
  if (IS("fail")) accept_fail("only %d of %.1f", 2, 2.5);
  if (IS("abort")) abort();
  if (IS("assert")) return outer() + 1;
  if (IS("divide")) return 7 / zero + argc / zero;
  if (IS("divide-wide")) return (int)(argc / wide_zero);
  if (IS("nan")) return (float)zero / (float)zero > 1;
  if (IS("null")) return *(volatile int*)zero;
  if (IS("jump")) ((void (*)(void))zero)();
  if (IS("deep")) return descend(300);
  if (IS("too-deep")) return descend(1100);
  if (IS("endless")) return descend(-1U);
  if (IS("leap")) return leap(1) - 2;
  if (IS("heap"))
    return !has_room(1, 15000) || has_room(1, 15000) || has_room(8200, 8) || has_room(1, 65534U);
  if (IS("reuse")) {
    void* volatile const small = malloc(100);
    free(small);
    return has_room(1, 40000U);
  }
  if (IS("classify"))
    return isfinite((float)zero / (float)zero) || !isnan((double)zero / zero) || clock() > 100;
  if (IS("watchdog")) pretend_watchdog_reset();
  if (IS("masked")) __disable_interrupt();
  if (IS("spin") || IS("masked")) spin();
  if (IS("sleep")) __bis_SR_register(LPM4_bits);
  if (IS("cycles")) count_cycles((unsigned)atol(argv[2]));
  if (IS("print")) {
    const size_t size = strlen(argv[2]);
    accept_roi_begin();
    fwrite(argv[2], 1, size, stdout);
    accept_roi_end();
  }
  return 0;
}
