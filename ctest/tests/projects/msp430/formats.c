// Prints the same with every right printf.
#include <math.h>

#include "seeded.h"

static const char* next_format(const char* flags, const char* length, const char* types) {
  static char format[24];
  const unsigned choice = (unsigned)next_bits();
  char* end = format;
  *end++ = '%';
  for (unsigned i = 0; flags[i]; ++i) {
    if ((choice >> 2 * i & 3) == 0) *end++ = flags[i];
  }
  sprintf(end, "*.*%s%c|\n", length, types[(choice >> 10 & 63) % strlen(types)]);
  return format;
}

int main(void) {
  for (int round = 0; round < 3 * ROUNDS; ++round) {
    const int width = (int)(next_bits() & 31) - 8, precision = (int)(next_bits() & 15) - 3;
    const uint64_t integer = next_integer();
    const double real = next_double();
    printf(next_format("-+ 0", "ll", "di"), width, precision, (long long)integer);
    printf(next_format("-#0", "ll", "oxX"), width, precision, (unsigned long long)integer);
    printf(next_format("-0", "hh", "du"), width, precision, (int)(integer & 0x7FFF));
    printf(next_format("-+ #0", "", "feEgGaA"), width, precision, real);
  }
  printf("%f %5.1F %e %g %a %g %g %g\n", INFINITY, -INFINITY, -0.0, 0.0, 0.0, 999999.5, 1e-5, 100000.0);
  printf("%.0f %.0f %.0f %.1f %.2f %.3f %.20f %.0e %f\n", 0.5, 1.5, 2.5, 0.25, 9.999, 4e-5, 0.1, 9.5, NAN);
  printf("%" PRId32 " %hd %zu %jd %c %5s|%-5s|%.2s %% %#.0o %.0d|\n", INT32_MIN, (short)-5, strlen("four"),
         INTMAX_MIN, 'c', "ab", "Cd", "efg", 0U, 0);
  char text[6];
  const volatile size_t size = sizeof text;
  const int wanted = snprintf(text, size, "%d-%d", 1234, 5678);
  printf("%d %s %d\n", wanted, text, snprintf(NULL, 0, "%f", 1.0));
  fwrite("\0\033[1m\r\377\n", 1, 8, stdout);
  return 0;
}
