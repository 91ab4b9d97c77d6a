// What only the host has: long arrays, threads, fork and several instruction sets.
#include <sys/wait.h>
#include <unistd.h>

#include <accept/reduce.hpp>
#include <cmath>
#include <future>
#include <numeric>
#include <random>
#include <thread>

#include "block_sum.hpp"
#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept;

TEST_CASE("64M floats are summed to 1e-6 of their magnitudes, the same each time", "[host]") {
  // One value repeated is the worst case: its rounding errors all lean one way.
  const float value = GENERATE(0.1F, 1.9999999F);
  const std::vector values(64 << 20, value);
  const double exact = double{value} * static_cast<double>(values.size()), first = sum(values);
  CHECK(std::abs(first - exact) <= 1e-6 * exact);
  CHECK(std::abs(sum(values, Plan{}) - exact) <= 1e-6 * exact);
  CHECK(sum(values) == first);
}

TEST_CASE("64M doubles are summed to 1e-6 of their magnitudes", "[host]") {
  const std::vector values(64 << 20, 0.1);
  CHECK(sum(values) == Approx(0.1 * (64 << 20)).epsilon(1e-9));
}

TEST_CASE("every length around a change of plan is summed whole", "[host]") {
  std::vector<int> values((6 << 20) / 4 + 2);
  std::iota(values.begin(), values.end(), 1);
  for (const std::int64_t kibibytes : {96, 1024, 2048, 4096, 6144}) {
    for (const std::int64_t count : {kibibytes * 256 - 1, kibibytes * 256, kibibytes * 256 + 1}) {
      CHECK(sum(std::span<const int>(values).first(count)) == count * (count + 1) / 2);
    }
  }
}

TEST_CASE("threads that sum at once all get the result of one alone", "[host]") {
  std::vector<float> values(700001);
  std::generate(values.begin(), values.end(), std::minstd_rand());
  const Plan plan{5, 1000, Combine::kHandshakeTree};
  const double alone = sum(values), planned = sum(values, plan);
  std::vector<std::future<bool>> callers(6);
  for (std::future<bool>& caller : callers) {
    caller = std::async(std::launch::async, [&] {
      bool same = true;
      for (int call = 0; call < 50; ++call) same &= sum(values) == alone && sum(values, plan) == planned;
      return same;
    });
  }
  for (std::future<bool>& caller : callers) CHECK(caller.get());
}

TEST_CASE("no wake-up is lost, whether a thread is spinning, dozing off or asleep", "[host]") {
  std::minstd_rand random(1);
  for (int call = 0; call < 1000; ++call) {
    std::this_thread::sleep_for(std::chrono::microseconds(call % 4 ? 0 : random() % 300));
    const unsigned count = 2 + random() % 3;
    std::atomic<unsigned> ran = 0;
    for_each_tasklet(count, [&](unsigned) { ++ran; });
    run_tasklets(count, [&](Tasklet& self) {
      self.barrier();
      ++ran;
    });
    REQUIRE(ran == 2 * count);
  }
}

TEST_CASE("a forked child has tasklets of its own", "[host]") {
  const std::vector values(1000, 3);
  const Plan plan{4, 10, Combine::kBarrierTree};
  REQUIRE(sum(values, plan) == 3000);
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(sum(values, plan) == 3000 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
}

#ifdef __x86_64__
TEMPLATE_TEST_CASE("each instruction set of this processor sums alike", "[host]", std::int8_t, std::uint8_t,
                   std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t, float, double) {
  using namespace reduction;
  using T = TestType;
  std::vector<Total<T> (*)(const void*, std::size_t)> kernels{block_sum<T, Simd::kSse2>};
  if (__builtin_cpu_supports("avx2")) kernels.push_back(block_sum<T, Simd::kAvx2>);
  if (__builtin_cpu_supports("avx512bw")) kernels.push_back(block_sum<T, Simd::kAvx512>);

  // Runs of each extreme fill the lanes as far as they go. Small whole numbers are exact as floats too.
  std::mt19937_64 random(1);
  std::vector<T> values(200003);
  for (T& value : values) value = static_cast<T>(std::is_integral_v<T> ? random() : random() % 1000);
  if constexpr (std::is_integral_v<T>) {
    std::fill_n(values.begin() + 1000, 70000, std::numeric_limits<T>::min());
    std::fill_n(values.begin() + 100000, 70000, std::numeric_limits<T>::max());
  }
  for (const std::size_t count : {0, 1, 63, 999, 200000}) {
    Total<T> expected = 0;
    for (const T value : std::span(values).subspan(3, count)) expected += static_cast<Total<T>>(value);
    for (const auto kernel : kernels) CHECK(kernel(values.data() + 3, count) == expected);
  }
}

// Hidden: the next test runs it, with ACCEPT_SIMD set. Each instruction set rounds floats in its own order.
TEST_CASE("sum is that of SSE2", "[.]") {
  using namespace reduction;
  std::mt19937 random(1);
  std::vector<float> values(5000);
  for (float& value : values) value = std::uniform_real_distribution(-1.F, 1.F)(random);
  const auto expected = static_cast<Sum<float>>(block_sum<float, Simd::kSse2>(values.data(), values.size()));
  CHECK(sum(values) == expected);
  CHECK(sum(values, Plan{}) == expected);
}

TEST_CASE("ACCEPT_SIMD chooses the reduction's instruction set", "[host]") {
  const auto run_with = [](const std::string& level) {
    return tests::run(
        {{"env", "ACCEPT_SIMD=" + level, fs::read_symlink("/proc/self/exe"), "sum is that of SSE2"}});
  };
  REQUIRE_RUNS(run_with("sse2"));
  if (__builtin_cpu_supports("avx2")) CHECK_THAT(run_with("avx2").output, Contains("2 failed"));
  CHECK_THAT(run_with("mmx").output, Contains("Set it to sse2, avx2 or avx512"));
}
#endif
