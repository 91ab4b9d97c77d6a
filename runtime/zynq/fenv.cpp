// <fenv.h>. newlib's libm has functions of these names that do nothing, so these cannot be in an archive.
#include <fenv.h>

namespace {

constexpr unsigned kRounding = FE_TOWARDZERO;

unsigned fpscr() {
  unsigned value = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(value)::"memory");
  return value;
}

int set_fpscr(unsigned mask, unsigned bits) {
  asm volatile("vmsr fpscr, %0" ::"r"((fpscr() & ~mask) | (bits & mask)) : "memory", "cc");
  return 0;
}

}  // namespace

extern "C" {

[[gnu::weak]] int fetestexcept(int flags) { return fpscr() & flags & FE_ALL_EXCEPT; }
[[gnu::weak]] int feclearexcept(int flags) { return set_fpscr(flags & FE_ALL_EXCEPT, 0); }
[[gnu::weak]] int feraiseexcept(int flags) { return set_fpscr(flags & FE_ALL_EXCEPT, flags); }

[[gnu::weak]] int fegetexceptflag(fexcept_t* saved, int flags) {
  *saved = fetestexcept(flags);
  return 0;
}

[[gnu::weak]] int fesetexceptflag(const fexcept_t* saved, int flags) {
  return set_fpscr(flags & FE_ALL_EXCEPT, *saved);
}

[[gnu::weak]] int fegetround() { return fpscr() & kRounding; }
[[gnu::weak]] int fesetround(int mode) { return mode & ~kRounding ? 1 : set_fpscr(kRounding, mode); }

[[gnu::weak]] int fegetenv(fenv_t* saved) {
  *saved = fpscr();
  return 0;
}

[[gnu::weak]] int fesetenv(const fenv_t* saved) { return set_fpscr(~0U, saved == FE_DFL_ENV ? 0 : *saved); }
[[gnu::weak]] int feholdexcept(fenv_t* saved) { return fegetenv(saved) | feclearexcept(FE_ALL_EXCEPT); }

[[gnu::weak]] int feupdateenv(const fenv_t* saved) {
  const int raised = fetestexcept(FE_ALL_EXCEPT);
  return fesetenv(saved) | feraiseexcept(raised);
}
}
