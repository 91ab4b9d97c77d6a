// Prints the same with every right C library. The chip has no room for all of it at once.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include "seeded.h"

#if defined(STRTOD)
int main(void) {
  for (int round = 0; round < ROUNDS; ++round) {
    char text[40];
    const int precision = (int)(next_bits() & 15) + 3;
    sprintf(text, round % 4 ? "%.*g" : "%.*a", precision, next_double());
    printf("%a %a\n", strtod(text, NULL), strtof(text, NULL));
  }
  static const char* const kTexts[] = {" +.5e1x",
                                       "1e",
                                       "0x",
                                       "-0",
                                       "1e999",
                                       "2.4703282292062328e-324",
                                       "1e-999",
                                       ".",
                                       "-Infinity",
                                       "nan",
                                       "9007199254740993",
                                       "9007199254740993.001",
                                       "00.0012",
                                       "1.2.3",
                                       "1.7976931348623159e308"};
  for (size_t i = 0; i < sizeof kTexts / sizeof *kTexts; ++i) {
    char* end = NULL;
    errno = 0;
    const double value = strtod(kTexts[i], &end);
    printf("%a '%s' %d\n", value, end, errno == ERANGE);
  }
  return 0;
}
#elif defined(SSCANF)
int main(void) {
  long long big = 0;
  int small = 0;
  float single = 0;
  double real = 0;
  char word[8];
  const int count =
      sscanf("-123456789012 0x1f abc,2.5 1e-3", "%lld %i %7[a-z],%f %lf", &big, &small, word, &single, &real);
  printf("%d %lld %d %s %g %g\n", count, big, small, word, single, real);
  return 0;
}
#elif defined(ROUNDING)
static double next_mixed(void) { return (double)(int64_t)(next_bits() >> 24) / 1024; }

int main(void) {
  CHECK(double, next_mixed(), double, floor(a));
  CHECK(double, next_mixed(), double, ceil(a));
  CHECK(double, next_mixed(), double, round(a));
  CHECK(double, next_mixed(), double, trunc(a));
  CHECK(double, next_mixed(), int32_t, lround(a));
  CHECK(double, next_mixed(), int64_t, llround(a));
  CHECK(float, next_mixed() / 1e6, float, roundf(a));
  return 0;
}
#elif defined(FUNCTIONS)
#define JOIN(name, suffix) name##suffix
#define CALL(name, suffix) JOIN(name, suffix)
#define SHOW(name) printf(#name " %.*g\n", DIGITS, CALL(name, FUNCTIONS)(x))

int main(void) {
  for (volatile int i = 1; i < 60; i *= 7) {
    const float x = (float)i * 0.375F;
    SHOW(sqrt), SHOW(sin), SHOW(exp), SHOW(log);
  }
  return 0;
}
#else
static int by_value(const void* a, const void* b) {
  return (*(const int16_t*)a > *(const int16_t*)b) - (*(const int16_t*)a < *(const int16_t*)b);
}

static void say_goodbye(void) { puts("goodbye"); }

int main(void) {
  atexit(say_goodbye);
  int16_t* const values = realloc(calloc(10, sizeof *values), 3000 * sizeof *values);
  for (int i = 0; i < 100; ++i) values[i] = (int16_t)next_bits();
  qsort(values, 100, sizeof *values, by_value);
  printf("%" PRIx32 " %d\n", digest(0, values, 200),
         bsearch(values + 7, values, 100, 2, by_value) == values + 7);
  free(values);

  char text[] = "one, Two,3";
  for (const char* word = strtok(text, ", "); word; word = strtok(NULL, ", "))
    printf("%c%d ", toupper(*word), !!isdigit(*word));
  printf("%lld %llu %ld %d %s\n", strtoll("-9000000000", NULL, 10), strtoull("ffffffffff", NULL, 16),
         atol("100000"), rand() >= 0, strstr("haystack", "st"));
  errno = 0;
  strtoll("99999999999999999999", NULL, 10);
  printf("%d\n", errno == ERANGE);

  static jmp_buf place;
  if (setjmp(place) == 0) longjmp(place, 2);
  return 0;
}
#endif
