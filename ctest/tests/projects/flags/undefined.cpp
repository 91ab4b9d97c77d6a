// Each line that a comment marks has undefined behaviour, which the comment names.
#include <climits>
#include <cstdio>
#include <cstring>

namespace {

volatile int most = INT_MAX, four = 4;
volatile long long least = LLONG_MIN;
volatile double huge = 1e30;

struct Base {
  virtual ~Base() = default;
  int base = 1;
};
struct Left : virtual Base {};
struct Right : virtual Base {
  int right = 2;
};
struct Both : Left, private Right {
  Right* as_right() { return this; }
};

[[gnu::nonnull]] void take(const char*) {}

}  // namespace

int main() {
  Both both;
  std::printf("sound %d\n", both.as_right()->right + both.as_right()->base);
  volatile long long sink = 0;
  for (int round = 0; round < 2; ++round) {
    sink = most + 1;  // signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'
  }
  sink = least * four;            // signed integer overflow
  sink = -least;                  // negation of -9223372036854775808 cannot
  sink = 1 << (four * 8);         // shift exponent 32 is too large for 32-bit type 'int'
  sink = 1 << -four;              // shift exponent -4 is negative
  sink = static_cast<int>(huge);  // 1e+30 is outside the range of representable values of type 'int'
  int table[2][4] = {};
  sink = table[0][four];  // index 4 out of bounds for type 'int
  sink = *reinterpret_cast<int*>(reinterpret_cast<char*>(table) + four / 4);  // load of misaligned address
  bool truth = false;
  std::memset(&truth, four, 1);
  sink = truth;  // load of value 4, which is not a valid value for type 'bool'
  const char* volatile nothing = nullptr;
  take(nothing);  // null pointer passed as argument 1
#ifndef __clang__
  sink = __builtin_ctz(four - 4);                                     // passing zero to ctz()
  sink = reinterpret_cast<Right*>(static_cast<Left*>(&both))->right;  // member access within address
#endif
  std::puts("carried on");
}
