// With no argument it checks tasklets and sums. An argument names a misuse to commit instead.
#include <accept/runtime.h>

#include <accept/reduce.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <vector>

#define CHECK(...) ((__VA_ARGS__) ? void() : accept_fail("line %d: %s", __LINE__, #__VA_ARGS__))

namespace {

using namespace Accept;

std::uint64_t random_bits() {
  static std::uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ state >> 32;
}

Plan random_plan() {
  const std::size_t blocks[] = {0, 1, 1 + static_cast<std::size_t>(random_bits() % 700), SIZE_MAX};
  return {1 + static_cast<unsigned>(random_bits() % kMaxTasklets), blocks[random_bits() % 4],
          Combine(random_bits() % 4)};
}

void barriers_keep_tasklets_in_step(unsigned count) {
  unsigned rounds[kMaxTasklets]{};
  run_tasklets(count, [&](Tasklet& self) {
    CHECK(self.count() == count);
    double kept = self.id();  // in a register that a switch of tasklets must save
    for (unsigned round = 1; round <= 5; ++round, kept += 0.5) {
      rounds[self.id()] = round;
      self.barrier();
      CHECK(std::count(rounds, rounds + count, round) == static_cast<int>(count));
      self.barrier();
    }
    CHECK(kept == self.id() + 2.5);
  });
  CHECK(rounds[count - 1] == 5);
}

void handshakes_pass_a_token_down(unsigned count) {
  std::vector<unsigned> order;
  run_tasklets(count, [&](Tasklet& self) {
    for (int lap = 0; lap < 3; ++lap) {
      if (self.id() + 1 < count) self.wait_for(self.id() + 1);
      order.push_back(self.id());
      if (self.id() > 0) self.notify();
      self.barrier();
    }
  });
  CHECK(order.size() == 3 * count);
  for (unsigned i = 0; i < order.size(); ++i) CHECK(order[i] == count - 1 - i % count);
}

void one_notify_meets_one_waiter() {
  run_tasklets(4, [](Tasklet& self) {
    if (self.id() > 0) return self.wait_for(0);
    for (int waiter = 0; waiter < 3; ++waiter) self.notify();
  });
}

void tasklets_nest() {
  int visits[3][4]{};
  run_tasklets(3, [&](Tasklet& outer) {
    outer.barrier();
    run_tasklets(4, [&](Tasklet& inner) {
      inner.barrier();
      ++visits[outer.id()][inner.id()];
    });
    outer.barrier();
    for_each_tasklet(4, [&](unsigned id) { ++visits[outer.id()][id]; });
  });
  for (const auto& row : visits) CHECK(std::count(row, row + 4, 2) == 4);
}

bool refuses(unsigned tasklets) {
  try {
    sum(std::vector{1}, {.tasklets = tasklets});
  } catch (const std::invalid_argument& error) {
    return std::string_view(error.what()).ends_with("choose from 1 to 24");
  }
  return false;
}

template <class T>
void integer_sums_are_exact() {
  std::vector<T> values(3000);
  for (T& value : values) value = static_cast<T>(random_bits());
  for (int trial = 0; trial < 40; ++trial) {
    const auto part = std::span(values).subspan(random_bits() % 70, trial < 3 ? trial : random_bits() % 2900);
    std::uint64_t expected = 0;
    for (const T value : part) expected += static_cast<std::uint64_t>(value);
    CHECK(sum(part) == static_cast<Sum<T>>(expected));
    CHECK(sum(part, random_plan()) == static_cast<Sum<T>>(expected));
  }
  for (const T extreme : {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()}) {
    values.assign(140001, extreme);
    const auto expected = static_cast<Sum<T>>(static_cast<std::uint64_t>(extreme) * values.size());
    CHECK(sum(values) == expected && sum(values, Plan{}) == expected);
  }
}

template <class T>
void real_sums_are_close_and_repeat() {
  std::vector<T> values(3000), moved(3100);
  for (T& value : values) value = static_cast<T>(static_cast<std::int32_t>(random_bits()));
  for (int trial = 0; trial < 40; ++trial) {
    const auto part = std::span(values).first(trial < 3 ? trial : random_bits() % 3000);
    double expected = 0, magnitudes = 0;
    for (const T value : part) expected += value, magnitudes += std::abs(value);
    const Plan plan = random_plan();
    const double result = sum(part, plan);
    CHECK(std::abs(result - expected) <= 1e-6 * magnitudes);
    const auto elsewhere = std::span(moved).subspan(trial, part.size());
    std::copy(part.begin(), part.end(), elsewhere.begin());
    CHECK(sum(elsewhere, plan) == result);
  }
}

void floats_at_the_ends_of_their_range() {
  using Limits = std::numeric_limits<float>;
  CHECK(sum(std::vector(1024, Limits::denorm_min())) == 1024.0 * Limits::denorm_min());
  CHECK(sum(std::vector(1024, Limits::max())) == 1024.0 * Limits::max());
  std::vector values(1024, 1.0F);
  values[77] = Limits::infinity();
  CHECK(sum(values) == Limits::infinity());
  values[900] = Limits::quiet_NaN();
  CHECK(std::isnan(sum(values)));
}

void tasklets_report_their_times() {
  TaskletTime times[6];
  sum(std::vector(50000, 1), {5, 1000, Combine::kBarrierTree}, times);
  for (const TaskletTime& time : std::span(times, 5)) CHECK(time.sync > 0 && time.kernel > time.sync);
  CHECK(times[5].kernel == 0);
}

void misuse(std::string_view how) {
  run_tasklets(3, [&](Tasklet& self) {
    if (how == "deadlock" && self.id() > 0) self.barrier();
    if (how == "stranger" && self.id() == 1) self.wait_for(3);
  });
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the run then ends as crashed
  if (argc > 1) misuse(argv[1]);
  for (unsigned count = 1; count <= kMaxTasklets; ++count) {
    barriers_keep_tasklets_in_step(count);
    handshakes_pass_a_token_down(count);
  }
  one_notify_meets_one_waiter();
  tasklets_nest();
  CHECK(refuses(0) && refuses(25) && !refuses(24));

  integer_sums_are_exact<signed char>();
  integer_sums_are_exact<unsigned char>();
  integer_sums_are_exact<short>();
  integer_sums_are_exact<unsigned short>();
  integer_sums_are_exact<int>();
  integer_sums_are_exact<unsigned>();
  integer_sums_are_exact<long long>();
  integer_sums_are_exact<unsigned long long>();
  real_sums_are_close_and_repeat<float>();
  real_sums_are_close_and_repeat<double>();
  floats_at_the_ends_of_their_range();
  tasklets_report_their_times();
  std::puts("all held");
}
