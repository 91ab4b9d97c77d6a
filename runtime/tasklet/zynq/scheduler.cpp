// Tasklets on one bare-metal core. Each has a stack, and runs until it has to wait.
#include <accept/runtime.h>

#include <memory>

#include "port.hpp"

extern "C" void accept_tasklet_switch(void** save, void* resume);

namespace Accept {
namespace tasklet {
namespace {

// What accept_tasklet_switch keeps on a stack that is not running.
struct Frame {
  std::uint64_t d8_to_d15[8];
  std::uint32_t r4_to_r12[9];
  void (*pc)();
};

struct Stack {
  static constexpr std::uint32_t kIntact = 0x5AFE57AC;
  static constexpr unsigned kKibibytes = 256;

  std::uint32_t guard;
  char room[kKibibytes << 10];
  Frame first;
};

class Scheduler {
 public:
  // Tasklet 0 stays on the caller's stack.
  Scheduler(unsigned count, Job job, const void* body)
      : stacks_(new Stack[count - 1]),
        count_(count),
        unfinished_(count),
        job_(job),
        body_(body),
        outer_(active) {
    for (unsigned id = 1; id < count; ++id) {
      Stack& stack = stacks_[id - 1];
      stack.guard = Stack::kIntact;
      stack.first.pc = [] { active->run_current(); };
      stack_pointers_[id] = &stack.first;
    }
    active = this;
  }
  ~Scheduler() { active = outer_; }

  // Only tasklet 0 returns from here, when all have finished.
  void run_current() {
    job_(body_, current_);
    finished_[current_] = current_ != 0;
    --unfinished_;
    note_progress();
    while (unfinished_ > 0 || current_ != 0) yield();
  }

  void note_progress() { idle_turns_ = 0; }

  void yield() {
    if (current_ != 0 && stacks_[current_ - 1].guard != Stack::kIntact) {
      accept_fail("tasklet %u overflowed its stack of %u KiB", current_, Stack::kKibibytes);
    }
    if (++idle_turns_ > 2 * count_) {
      accept_fail("deadlock: %u of %u tasklets wait for a barrier or handshake that cannot come", unfinished_,
                  count_);
    }
    const unsigned from = current_;
    do {
      if (++current_ == count_) current_ = 0;
    } while (finished_[current_]);
    if (current_ != from) accept_tasklet_switch(&stack_pointers_[from], stack_pointers_[current_]);
  }

  static inline Scheduler* active = nullptr;

 private:
  std::unique_ptr<Stack[]> stacks_;
  void* stack_pointers_[kMaxTasklets];
  bool finished_[kMaxTasklets]{};
  unsigned count_;
  unsigned unfinished_;
  unsigned current_ = 0;
  unsigned idle_turns_ = 0;
  Job job_;
  const void* body_;
  Scheduler* outer_;
};

}  // namespace

void port::run_together(unsigned count, Job job, const void* body) {
  Scheduler(count, job, body).run_current();
}

void port::run_independent(unsigned count, Job job, const void* body) {
  for (unsigned id = 0; id < count; ++id) job(body, id);
}

void port::wait_while(Signal& signal, std::uint32_t value, unsigned /*tasklets*/) {
  while (signal.value.load(std::memory_order_relaxed) == value) Scheduler::active->yield();
}

void port::wake(Signal& /*signal*/) { Scheduler::active->note_progress(); }

}  // namespace tasklet

unsigned tasklet_cores() { return 1; }

}  // namespace Accept
