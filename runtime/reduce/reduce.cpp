// The reduction: tasklets stride over blocks, then combine their partial sums.
#include <accept/runtime.h>

#include <accept/reduce.hpp>
#include <initializer_list>

#include "block_sum.hpp"
#include "simd/level.hpp"

namespace Accept {
namespace reduction {
namespace {

template <class T>
auto* chosen_block_sum() {
#if defined(__x86_64__)
  if (simd::level == simd::kAvx512) return block_sum<T, Simd::kAvx512>;
  return simd::level == simd::kAvx2 ? block_sum<T, Simd::kAvx2> : block_sum<T, Simd::kSse2>;
#elif defined(__ARM_NEON)
  return block_sum<T, Simd::kNeon>;
#else
  return block_sum<T, Simd::kNone>;
#endif
}

template <class Total>
struct alignas(64) Partial {
  Total sum;
};

// It fills one cache line, which is all that a tasklet on another core has to fetch before it starts.
template <class Total>
struct alignas(64) Reduction {
  const char* bytes;
  std::size_t count;
  std::size_t block;
  Total (*block_sum)(const void*, std::size_t);
  Partial<Total>* partials;
  std::span<TaskletTime> times;
  unsigned element_size;
  unsigned tasklets;

  void operator()(unsigned id) const {
    run_tasklet(id, [] {});
  }

  template <class Synchronise>
  void run_tasklet(unsigned id, const Synchronise& synchronise) const {
    const bool timed = id < times.size();
    const std::uint64_t start = timed ? accept_ticks() : 0;
    partials[id].sum = sum_blocks(id);
    const std::uint64_t summed = timed ? accept_ticks() : 0;
    synchronise();
    if (!timed) return;
    const std::uint64_t end = accept_ticks();
    const auto rate = static_cast<double>(accept_ticks_per_second());
    times[id] = {.kernel = static_cast<double>(end - start) / rate,
                 .sync = static_cast<double>(end - summed) / rate};
  }

  Total sum_blocks(unsigned id) const {
    Total total = 0;
    for (std::uint64_t first = std::uint64_t{id} * block; first < count;
         first += std::uint64_t{tasklets} * block) {
      total += block_sum(bytes + first * element_size, count - first < block ? count - first : block);
    }
    return total;
  }

  void combine_in_a_row() const {
    for (unsigned id = 1; id < tasklets; ++id) partials[0].sum += partials[id].sum;
  }

  void combine_by_barriers(Tasklet& self) const {
    for (unsigned distance = 1, id = self.id(); distance < tasklets; distance *= 2) {
      self.barrier();
      if (id % (2 * distance) == 0 && id + distance < tasklets)
        partials[id].sum += partials[id + distance].sum;
    }
  }

  void combine_by_handshakes(Tasklet& self) const {
    for (unsigned distance = 1, id = self.id(); distance < tasklets; distance *= 2) {
      if (id & distance) return self.notify();
      if (id + distance >= tasklets) continue;
      self.wait_for(id + distance);
      partials[id].sum += partials[id + distance].sum;
    }
  }

  void combine(Tasklet& self, Combine how) const {
    if (how == Combine::kBarrierTree) return combine_by_barriers(self);
    if (how == Combine::kHandshakeTree) return combine_by_handshakes(self);
    self.barrier();
    if (self.id() == 0) combine_in_a_row();
  }
};

// Even blocks are whole multiples of the inner loop's step, which leaves odd elements to the last one only.
std::size_t block_size(const Plan& plan, std::size_t count, unsigned element_size) {
  if (plan.block > 0) return plan.block < count ? plan.block : count;
  const std::size_t step = 512 / element_size;
  return ((count + plan.tasklets - 1) / plan.tasklets + step - 1) & ~(step - 1);
}

template <class Total>
Total reduce(const void* values, std::size_t count, unsigned element_size,
             Total (*block_sum)(const void*, std::size_t), const Plan& plan, std::span<TaskletTime> times) {
  check_tasklet_count(plan.tasklets);
  Partial<Total> partials[kMaxTasklets];
  const Reduction<Total> job{static_cast<const char*>(values),
                             count,
                             block_size(plan, count, element_size),
                             block_sum,
                             partials,
                             times,
                             element_size,
                             plan.tasklets};
  if (plan.combine == Combine::kCaller) {
    for_each_tasklet(plan.tasklets, job);
    job.combine_in_a_row();
  } else {
    run_tasklets(plan.tasklets, [&](Tasklet& self) {
      job.run_tasklet(self.id(), [&] { job.combine(self, plan.combine); });
    });
  }
  return partials[0].sum;
}

}  // namespace

template <class T>
Sum<T> run(const void* values, std::size_t count, const Plan& plan, std::span<TaskletTime> times) {
  return static_cast<Sum<T>>(reduce(values, count, sizeof(T), chosen_block_sum<T>(), plan, times));
}

template <class T>
Sum<T> run(const void* values, std::size_t count) {
  const Plan plan = best_plan(count, sizeof(T));
  if (plan.tasklets > 1) return run<T>(values, count, plan, {});
  return static_cast<Sum<T>>(chosen_block_sum<T>()(values, count));
}

#define ACCEPT_INSTANTIATE(T)                                                            \
  template Sum<T> run<T>(const void*, std::size_t, const Plan&, std::span<TaskletTime>); \
  template Sum<T> run<T>(const void*, std::size_t);
ACCEPT_FOR_EACH_ELEMENT(ACCEPT_INSTANTIATE)

}  // namespace reduction

Plan best_plan(std::size_t count, std::size_t element_size) {
  // What a core sums in the time that it takes to hand work to another and hear back.
  constexpr std::size_t kHandOver = 48 << 10;
  constexpr std::size_t kShare = 256 << 10;
  const std::size_t bytes = count * element_size;
  if (bytes < 2 * kHandOver) return {};
  // These counts divide evenly among the cores of most machines.
  for (const unsigned tasklets : {24, 16, 8, 4}) {
    if (bytes >= tasklets * kShare) return {.tasklets = tasklets};
  }
  // The caller has a head start, so it takes more.
  return {.tasklets = 2, .block = (bytes + kHandOver) / 1024 * 512 / element_size};
}

}  // namespace Accept
