// Accept::sum beside OpenMP, TBB and the machine's load bandwidth, in one run.
#include <sched.h>
#include <unistd.h>

#include <accept/reduce.hpp>
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "../../reduction/samples.hpp"
#include "peers.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// Runs a contestant `calls` times.
using Contestant = std::function<void(std::size_t calls)>;

template <class Call>
Contestant repeat(Call call) {
  return [call](std::size_t calls) {
    for (std::size_t i = 0; i < calls; ++i) [[maybe_unused]] const volatile auto result = call();
  };
}

double seconds_for(const Contestant& contestant, std::size_t calls) {
  const Clock::time_point start = Clock::now();
  contestant(calls);
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The best of short batches: what the code can do when nothing else wants the cores.
double best_rate(const Contestant& contestant, std::size_t bytes) {
  double best = 0;
  const Clock::time_point end = Clock::now() + 6ms;
  // The largest caches take several passes to warm up.
  const std::size_t least = bytes > 8 << 20 && bytes <= 128 << 20 ? 12 : 1;
  for (std::size_t calls = 1, batch = 0; batch < least || Clock::now() < end; ++batch) {
    const double seconds = seconds_for(contestant, calls);
    best = std::max(best, 1e-9 * static_cast<double>(bytes * calls) / seconds);
    if (seconds < 200e-6) calls *= 2;
  }
  return best;
}

// The mean over many time slices, stalls included.
double mean_rate(const Contestant& contestant, std::size_t bytes) {
  double seconds = 0, calls = 0;
  for (; seconds < 0.15; calls += 4) seconds += seconds_for(contestant, 4);
  return 1e-9 * static_cast<double>(bytes) * calls / seconds;
}

// Each library starts one thread for each further core. Giving them a core each shows the library at its
// best.
void pin_threads() {
  static const std::vector<int> cores = [] {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> list;
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &allowed)) list.push_back(core);
    }
    return list;
  }();
  if (cores.size() == 1) return;
  for (std::size_t others = 0; const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    const pid_t thread = std::stoi(task.path().filename());
    cpu_set_t one{};
    CPU_SET(cores[thread == getpid() ? 0 : 1 + others++ % (cores.size() - 1)], &one);
    sched_setaffinity(thread, sizeof one, &one);
  }
}

// Threads that keep cores busy for as long as this lives.
class Hogs {
 public:
  explicit Hogs(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      threads_.emplace_back([](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
        }
      });
    }
  }

 private:
  std::vector<std::jthread> threads_;
};

template <class T>
void compare(Accept::Harness& harness, const char* element, std::size_t count, std::size_t rounds,
             bool busy) {
  using Peer = peers::Sums<T>;
  const Samples<T> samples(count);
  const T* const values = samples.values.data();
  const std::size_t bytes = count * sizeof(T);
  const unsigned cores = Accept::tasklet_cores();
  harness.verify(element, [&] { return samples.agrees(Accept::sum(samples.values)); });

  enum { kOurs, kOpenMp, kSimd, kTbb, kLoad, kCeiling, kColumns };
  const std::pair<int, Contestant> contestants[] = {
      {kOurs, repeat([&] { return Accept::sum(samples.values); })},
      {kSimd, repeat([&] { return Peer::openmp_simd(values, count); })},
      {kTbb, repeat([&] { return Peer::tbb_auto(values, count); })},
      {kTbb, repeat([&] { return Peer::tbb_static(values, count); })},
      {kLoad, [&](std::size_t calls) { peers::load<1>(values, bytes, 1, calls); }},
      {kOpenMp, repeat([&] { return Peer::openmp(values, count); })},
      {kLoad, repeat([&] { return peers::load<1>(values, bytes, cores, 1), 0; })},
      {kLoad, repeat([&] { return peers::load<4>(values, bytes, cores, 1), 0; })},
      {kCeiling, [&](std::size_t calls) { peers::load<1>(values, bytes, cores, calls); }},
      {kCeiling, [&](std::size_t calls) { peers::load<4>(values, bytes, cores, calls); }},
  };
  const bool probes = !busy && bytes >= 1024;
  double rates[kColumns]{};
  for (std::size_t round = 0; round < rounds; ++round) {
    for (const auto& [column, contestant] : contestants) {
      if (!probes && column >= kLoad) continue;
      contestant(1);
      if (!busy) pin_threads();
      rates[column] = std::max(rates[column], (busy ? mean_rate : best_rate)(contestant, bytes));
    }
    std::this_thread::sleep_for(10ms);  // until OpenMP's threads stop spinning
  }
  const double ours = rates[kOurs];
  std::printf("%-7s %9zu %7.1f %7.1f %7.1f %7.1f %8.2f %6.2f %6.2f", element, count, ours, rates[kOpenMp],
              rates[kSimd], rates[kTbb], ours / rates[kOpenMp], ours / rates[kSimd], ours / rates[kTbb]);
  if (probes) {
    std::printf(" %7.1f %5.0f%% %7.1f %5.0f%%", rates[kLoad], 100 * ours / rates[kLoad], rates[kCeiling],
                100 * ours / rates[kCeiling]);
  }
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) {
  Accept::Harness harness("peers_reduction", "Accept::sum beside OpenMP and TBB, in GB/s",
                          {.size = 0, .reps = 3});
  Elements elements(harness);
  std::size_t busy = 0;
  harness.add_option("busy", "threads that compete for the cores", busy);
  return harness.run(argc, argv, [&](const Accept::Options& options) {
    std::vector<std::size_t> counts{1 << 10, 1 << 16, 1 << 20, 1 << 26};
    if (options.size > 0) counts = {options.size};
    peers::Sums<float>::tbb_auto(std::vector(1, 0.0F).data(),
                                 1);  // TBB counts the cores at its first call, so before pinning.
    const Hogs hogs(busy);
    std::printf("%-7s %9s %7s %7s %7s %7s %8s %6s %6s", "element", "count", "Accept", "OpenMP", "simd", "TBB",
                "/OpenMP", "/simd", "/TBB");
    std::printf(busy ? "\n" : " %7s %6s %7s %6s\n", "load", "of it", "ceiling", "of it");
    elements.for_each([&]<class T>(const char* name, T) {
      if constexpr (std::is_signed_v<T>) {
        for (const std::size_t count : counts) compare<T>(harness, name, count, options.reps, busy > 0);
      }
    });
  });
}
