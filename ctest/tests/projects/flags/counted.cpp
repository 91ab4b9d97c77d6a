#include "counted.hpp"

namespace {

int total;

[[gnu::destructor]] void forget() {
  total = 0;  // at each exit
}

}  // namespace

int sum_to(int rounds) {
  for (int i = 0; i < rounds; ++i) {
    total += twice(i);  // in each round
  }
  if (rounds > 9) {
    total = -1;  // never
  }
  return total;
}
