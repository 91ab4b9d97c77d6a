// Prints the same on every platform, if printf and scanf are right.
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>

#include "check.h"

static uint64_t next_random(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 29;
}

static void relay(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stdout, format, arguments);
  va_end(arguments);
}

static void print(void) {
  char text[8];
  int count = 0;
  printf("%zu %lld %.18f\n", sizeof(int32_t), -1234567890123LL, 0.1);
  printf("%" PRId64 " %" PRIu32 " %" PRIx8 " %jd %td\n", INT64_MIN, UINT32_MAX, (uint8_t)200, INTMAX_MAX,
         (ptrdiff_t)-7);
  printf("%hhd %hhx %hd|%-6zd|%06zx|%+zd|%*zu|%.*s|%c%%%n\n", (signed char)-3, (char)-1, (short)-9, (size_t)5,
         (size_t)255, (size_t)7, -4, (size_t)1, 2, "text", 'c', &count);
  printf("%d %F %F %f %a %A %#.0a %a %Lf\n", count, 1.5, (double)INFINITY, -(double)INFINITY, 0.0, 255.5, 1.5,
         5e-324, 2.5L);
  printf("%ls|%-6.2ls|%5ls|%lc\n", L"wide", L"cut", L"pad", L'c');
  const int wanted = snprintf(text, sizeof text, "%zu-%s", (size_t)123456, "cut");
  relay("%d %s %zu\n", wanted, text, strlen(text));
  for (int i = 0; i < 200; ++i) {
    const double value = ldexp((double)(int32_t)next_random() * 1.000000123, i - 130);
    printf("%zu %.18f %.17g %e %a %.*a|%024a|%-+24.3A|\n", (size_t)i, value, value, value, value, i % 16,
           value, value, value);
  }
}

static void scan(void) {
  size_t size = 0;
  intmax_t large = 0;
  signed char small[3] = {1, 2, 3};
  double real = 0, hexadecimal = 0;
  char word[8] = "";
  int used = 0;
  const int count =
      sscanf(" 42, -9000000000 -5 0.1 0x1.8p1 ab]c% 7", "%zu,%jd %hhd %lf %la %7[]a-c]%% %*zu%n", &size,
             &large, &small[1], &real, &hexadecimal, word, &used);
  printf("%d: %zu %jd %d %d %d %.18f %g %s %d\n", count, size, large, small[0], small[1], small[2], real,
         hexadecimal, word, used);
  printf("%d\n", sscanf("", "%zu", &size));
  printf("%d\n", sscanf("x", "%zu", &size));
  printf("%d\n", sscanf("1", "%zu %zu", &size, &size));
  FILE* const file = tmpfile();
  fputs("10 20\n30", file);
  rewind(file);
  while (fscanf(file, "%zu", &size) == 1) printf("%zu;", size);
  printf("%d\n", scanf("%zu", &size));
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  CASE("formats-print") ? print() : scan();
  return 0;
}
