// Sweeps the plans of the tasklet reduction: element type, way of combining, tasklet count and block size.
#include <accept/reduce.hpp>
#include <array>
#include <cstdio>
#include <stdexcept>

#include "samples.hpp"

namespace {

using Accept::Plan;
using Accept::TaskletTime;

// In the order of Accept::Combine.
constexpr const char* kCombines[] = {"single", "barrier", "handshake", "caller"};

// One element type's input. With no plan, `run` leaves the choice to Accept::sum. It says if the sum was
// right.
struct Problem {
  const char* element;
  std::size_t bytes;
  Plan best_plan;
  std::function<bool(const Plan*, std::span<TaskletTime>)> run;
};

struct Outcome {
  Plan plan;
  double seconds = 0;
  std::array<TaskletTime, Accept::kMaxTasklets> times{};
};

class Sweep {
 public:
  explicit Sweep(Accept::Harness& harness) : harness_(harness) {
    harness.add_option("combine", "how partial sums are combined", combine_,
                       {"all", kCombines[0], kCombines[1], kCombines[2], kCombines[3]});
    harness.add_option("block", "elements in a block; 0 tries 100, 1024 and one block a tasklet", block_);
    harness.add_option("show", "which plans get a line", show_, {"fastest", "plans", "tasklets"});
  }

  void run(const Problem& problem, unsigned tasklets) {
    for (unsigned way = 0; way < std::size(kCombines); ++way) {
      if (combine_ == "all" || combine_ == kCombines[way]) try_plans(problem, tasklets, Accept::Combine(way));
    }
    bool right = true;
    const double seconds = harness_.time([&] { right &= problem.run(nullptr, {}); });
    harness_.verify(std::string("Accept::sum of ") + problem.element, [&] { return right; });
    print(problem, "Accept::sum", Outcome{problem.best_plan, seconds});
  }

 private:
  // 0 tasklets stands for every count.
  void try_plans(const Problem& problem, unsigned tasklets, Accept::Combine combine) {
    const char* const name = kCombines[static_cast<int>(combine)];
    const std::size_t blocks[] = {block_, 100, 1024};
    Outcome fastest;
    for (unsigned count = tasklets ? tasklets : 1; count <= (tasklets ? tasklets : Accept::kMaxTasklets);
         ++count) {
      for (const std::size_t block : std::span(blocks, block_ ? 1 : 3)) {
        const Outcome outcome = measure(problem, {count, block, combine}, name);
        if (show_ != "fastest") print(problem, name, outcome);
        if (fastest.seconds == 0 || outcome.seconds < fastest.seconds) fastest = outcome;
      }
    }
    if (show_ == "fastest") print(problem, name, fastest);
  }

  Outcome measure(const Problem& problem, const Plan& plan, const char* combine) {
    Outcome outcome{plan};
    bool right = true;
    outcome.seconds = harness_.time([&] { right &= problem.run(&plan, outcome.times); });
    char what[100];
    std::snprintf(what, sizeof what, "%s by %s, %u tasklets, block %zu", problem.element, combine,
                  plan.tasklets, plan.block);
    harness_.verify(what, [&] { return right; });
    return outcome;
  }

  void print(const Problem& problem, const char* combine, const Outcome& outcome) const {
    std::printf("%-7s %-11s %8u %8zu %12.3f %8.2f\n", problem.element, combine, outcome.plan.tasklets,
                outcome.plan.block, 1e6 * outcome.seconds,
                outcome.seconds > 0 ? 1e-9 * static_cast<double>(problem.bytes) / outcome.seconds : 0);
    for (unsigned id = 0; show_ == "tasklets" && id < outcome.plan.tasklets && outcome.times[id].kernel > 0;
         ++id) {
      std::printf("  tasklet %2u: kernel %.3f us, of which sync %.3f us\n", id,
                  1e6 * outcome.times[id].kernel, 1e6 * outcome.times[id].sync);
    }
  }

  Accept::Harness& harness_;
  std::string combine_ = "all";
  std::string show_ = "fastest";
  std::size_t block_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  Accept::Harness harness("reduction", "sums on tasklets", {.size = 10007, .reps = 3, .workers = 0});
  Elements elements(harness);
  Sweep sweep(harness);
  return harness.run(argc, argv, [&](const Accept::Options& options) {
    if ((options.type != "cpu" && options.type != "any") || !options.device.empty()) {
      throw std::invalid_argument("tasklets run on the CPU: give --type and --device to reduction_opencl");
    }
    std::printf("%-7s %-11s %8s %8s %12s %8s\n", "element", "combine", "tasklets", "block", "us", "GB/s");
    elements.for_each([&]<class T>(const char* name, T) {
      const Samples<T> samples(options.size);
      const auto run = [&](const Plan* plan, std::span<TaskletTime> times) {
        return samples.agrees(plan ? Accept::sum(samples.values, *plan, times) : Accept::sum(samples.values));
      };
      sweep.run({name, options.size * sizeof(T), Accept::best_plan(options.size, sizeof(T)), run},
                options.workers);
    });
  });
}
