// Prints the same on every platform, if printf and scanf are right.
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <wchar.h>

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

static void print_rarities(void) {
  void* volatile null = NULL;
  const char* volatile extensions = "%m|%-8.2m|%S|%C|%s|100%\n";
  printf("%p|%8p|%-8p|%p\n", null, null, null, (void*)0xBEEF);
  errno = ENOENT;
  printf(extensions, L"wide", L'c', "next");
  wchar_t wide[80];
  const int size = swprintf(wide, 80, L"%zu %jd %hhd %a %F|%-4s|%4ls|%lc|%p", (size_t)5, INTMAX_MIN, (char)-1,
                            0.75, 1.5, "ab", L"cd", L'e', null);
  printf("%d %ls %d\n", size, wide, swprintf(wide + 76, 4, L"%zu", (size_t)12345));
}

// Every way to read a float, and how far each gets.
static void read_float(const char* text) {
  wchar_t wide[512];
  float narrow_float = 0, wide_float = 0, from_file = 0;
  int narrow_size = 0, wide_size = 0;
  char* end = NULL;
  mbstowcs(wide, text, 512);
  const int narrow_count = sscanf(text, "%f%n", &narrow_float, &narrow_size);
  const int wide_count = swscanf(wide, L"%g%n", &wide_float, &wide_size);
  FILE* const file = tmpfile();
  setvbuf(file, NULL, _IOFBF, 16);
  fputs(text, file);
  rewind(file);
  const int file_count = fscanf(file, "%e", &from_file);
  fclose(file);
  const float value = strtof(text, &end);
  printf("%.50s: %a %td %a, %d %a %d, %d %a %d, %d %a\n", text, value, end - text, wcstof(wide, NULL),
         narrow_count, narrow_float, narrow_size, wide_count, wide_float, wide_size, file_count, from_file);
}

static void scan_floats(void) {
  const char* const texts[] = {"",         " \n",    "-",       ".",    "x",     "0",       "-0.",
                               ".5,",      "+1e+2x", "0x1.8p1", "0X.8", "0x10",  "-inf",    "in",
                               "INFINITY", "nan",    "1e-50",   "1e50", "7.5.5", "0x1p-150"};
  for (size_t i = 0; i < sizeof texts / sizeof texts[0]; ++i) read_float(texts[i]);

  // At, just above and just below the point half way between two floats.
  for (int i = 0; i < 60; ++i) {
    const int exponent = i < 10 ? -150 : (int)(next_random() % 254) - 150;
    const double midpoint =
        i == 0   ? 0x1p-150
        : i == 1 ? 0x1.ffffffp127
                 : ldexp((double)(next_random() % (1 << 24) | 1 | (i < 10 ? 0 : 1 << 24)), exponent);
    char text[512];
    sprintf(text, "%.400f", i % 2 ? midpoint : -midpoint);
    read_float(text);
    char* digit = strchr(text, '\0') - 1;
    *digit = '1';
    read_float(text);
    for (*digit = '0'; *digit == '0' || *digit == '.'; --digit) *digit = *digit == '.' ? '.' : '9';
    --*digit;
    read_float(text);
  }
  read_float("0x1.0000010000000000001p0");
  read_float("0x1.000002ffffffffffffffp0");
  read_float("0x1.000003000000000000p0");

  for (int i = 0; i < 200; ++i) {  // More bits than a double holds, at any exponent.
    char text[64];
    const uint64_t bits = next_random();
    sprintf(text, "%s0x%d.%014" PRIx64 "%sp%d", i % 3 ? "" : " -", i / 2 % 4, bits >> 8, i % 5 ? "" : "0001",
            i % 2 ? 1030 - i * 10 : -1020 - i / 3);
    printf("%s %a\n", text, strtod(text, NULL));
  }

  double first = 0, second = 0;
  size_t size = 0;
  void* pointer = &size;
  int count = sscanf("0x1.8p1 12345.5 (nil)", "%lf %3lf%*f %p", &first, &second, &pointer);
  printf("%d %a %a %p\n", count, first, second, pointer);
  count = swscanf(L"77 0x1p-2", L"%zu %lf", &size, &first);
  printf("%d %zu %a\n", count, size, first);
  errno = 0;
  CHECK(strtof("1e-50", NULL) == 0 && errno == ERANGE);
}

int main(int argc, char** argv) {
  CHECK(argc == 2);
  CASE("formats-print") ? (print(), print_rarities()) : (scan(), scan_floats());
  return 0;
}
