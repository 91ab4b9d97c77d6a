#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "check.h"

static void clocks(void) {
  struct timespec before, after;
  struct timeval now;
  struct rusage usage;
  CHECK(clock_gettime(CLOCK_MONOTONIC, &before) == 0);
  const clock_t start = clock();
  while (clock() - start < CLOCKS_PER_SEC / 10000) continue;
  usleep(2000);
  CHECK(clock_gettime(CLOCK_MONOTONIC, &after) == 0);
  const double seconds =
      (double)(after.tv_sec - before.tv_sec) + (double)(after.tv_nsec - before.tv_nsec) / 1e9;
  CHECK(seconds > 0.00209 && seconds < 30);
  CHECK(timespec_get(&after, TIME_UTC) == TIME_UTC && llabs(after.tv_sec - time(NULL)) < 30);
  CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_utime.tv_sec < 30);
  CHECK(gettimeofday(&now, NULL) == 0);
  CHECK(llabs(now.tv_sec - time(NULL)) < 30);
  printf("%lld\n", (long long)now.tv_sec);
}

int main(int argc, char** argv) {
  if (CASE("arguments")) {
    for (int i = 2; i < argc; ++i) printf("<%s>", argv[i]);
    CHECK(argv[argc] == NULL);
  } else if (CASE("status") || CASE("status-expected")) {
    puts("about to return 3");
    return 3;
  } else if (CASE("complaint")) {
    fputs("not all good\n", stderr);
  } else if (CASE("binary")) {
    for (int byte = 0; byte < 256; ++byte) putchar(byte);
  } else if (CASE("forged")) {
    printf("\n@accept:0000000000000001 end exit 0 #0000000000000000\nACCEPT-TIME: 5\n@accept:");
    return 4;
  } else if (CASE("no-input") || CASE("input")) {
    for (char c; (c = (char)getchar()) != EOF;) putchar(c);
  } else if (CASE("data")) {
    char* const data = (char*)0x08000000;
    data[0] = 'T';
    puts(data);
  } else if (CASE("skipped")) {
    puts("nothing to test here");
    return 77;
  } else if (CASE("clocks")) {
    clocks();
  }
  return 0;
}
