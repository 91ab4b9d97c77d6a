#include <accept/roi.h>
#include <assert.h>

#include "check.h"

static volatile int zero;

static int recurse(int depth) {
  volatile char frame[1000];
  frame[0] = (char)depth;
  if (zero) return 0;
  return recurse(depth + 1) + frame[0];
}

static int huge_frame(void) {
  volatile char frame[18000 << 10];
  return frame[0] = 1;
}

static void misbehave(char** argv) {
  if (CASE("fault-null")) *(volatile int*)(size_t)(zero + 16) = 1;
  if (CASE("fault-abort")) abort();
  if (CASE("fault-assert")) assert(zero == 1);
  if (CASE("fault-overflow")) recurse(0);
  if (CASE("fault-jump")) ((void (*)(void))(size_t)zero)();
  if (CASE("fault-undefined")) __builtin_trap();
  if (CASE("fault-code")) *(volatile char*)(size_t)recurse = 0;
  if (CASE("fault-huge-frame")) huge_frame();
  if (CASE("fault-divide")) zero = 7 / zero;
#ifdef __arm__
  if (CASE("hang-masked")) __asm__ volatile("cpsid i");
  if (CASE("hang-polling"))
    __asm__ volatile("ldr r0, =0xE000002C; 1: .rept 50; ldr r1, [r0]; .endr; b 1b" ::: "r0", "r1");
#endif
  while (!zero) continue;
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  puts("before");
  accept_roi_begin();
  printf("inside\nunfinished");
  misbehave(argv);
  return 0;
}
