#include <cstdlib>

#include "counted.hpp"

extern "C" void __gcov_reset();

int main(int, char** argv) {
  sum_to(10);
  __gcov_reset();
#ifdef IS_second
  twice(1);
#endif
  return sum_to(std::atoi(argv[1])) < -1;
}
