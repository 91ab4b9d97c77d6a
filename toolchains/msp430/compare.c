// Clang compiles every comparison of floats to one call whose result is less, equal or greater. No result is
// right for a NaN, so the run ends rather than take a wrong branch.

__attribute__((noreturn)) void accept_crash(const char* cause);
int __cmpsf2(float, float), __cmpdf2(double, double), __unordsf2(float, float), __unorddf2(double, double);

static const char kCause[] = "a NaN was compared, and Clang cannot do that right on the MSP430";

// libgcc gives 1 for a NaN.
int __mspabi_cmpf(float a, float b) {
  const int order = __cmpsf2(a, b);
  if (order > 0 && __unordsf2(a, b)) accept_crash(kCause);
  return order;
}

int __compare_doubles(double a, double b) {
  const int order = __cmpdf2(a, b);
  if (order > 0 && __unorddf2(a, b)) accept_crash(kCause);
  return order;
}
