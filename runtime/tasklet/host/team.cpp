// The threads that run tasklets on the host. They start on first use and are kept for later calls.
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <thread>

#include "host/wait.hpp"

namespace Accept {
namespace tasklet {
namespace {

// A thread, and its share of the current call's tasklets. All that the two sides exchange is in one cache
// line.
class alignas(128) Worker {
 public:
  ~Worker() {
    if (!thread_.joinable()) return;
    enter(kLeaving);
    thread_.join();
  }

  void start() {
    if (!thread_.joinable()) thread_ = std::thread([this] { serve(); });
  }

  void post(Job job, const void* body, unsigned first, unsigned end, bool crowded) {
    job_ = job;
    body_.store(body, std::memory_order_relaxed);
    next_.store(first, std::memory_order_relaxed);
    end_ = end;
    crowded_ = crowded;
    callers_core_.store(sched_getcpu(), std::memory_order_relaxed);
    enter(kPosted);
  }

  // The caller takes over the whole share if the thread has not begun, and part of it if the thread is far
  // behind. The last tasklets stay, since their data is likely to be in the thread's cache.
  void help() { run_all_but(leave(kPosted, kIdle) ? 0 : 2); }

  // Returns how long the caller had to sleep.
  Clock::duration finish() {
    if (state_.value == kIdle || (!crowded_ && spin_while(state_, kRunning, kSpinLimit, Spin::kKeepCore)))
      return {};
    const Clock::time_point start = Clock::now();
    while (state_.value == kRunning) sleep_once(state_, kRunning);
    return Clock::now() - start;
  }

 private:
  enum State : std::uint32_t { kIdle, kPosted, kRunning, kLeaving };
  static constexpr std::chrono::microseconds kStayAwake{200};

  void enter(State state) {
    state_.value = state;
    port::wake(state_);
  }

  bool leave(std::uint32_t from, State to) {
    return state_.value == from && state_.value.compare_exchange_strong(from, to);
  }

  void run_all_but(unsigned spared) {
    while (next_.load(std::memory_order_relaxed) + spared < end_) {
      if (const unsigned id = next_.fetch_add(1, std::memory_order_relaxed); id < end_) job_(body_, id);
    }
  }

  // Offering the core can lose it for a whole time slice, which is worth it only if the caller is waiting for
  // it.
  Spin idle_spin() const {
    return sched_getcpu() == callers_core_.load(std::memory_order_relaxed) ? Spin::kOfferCore
                                                                           : Spin::kKeepCore;
  }

  void serve() {
    for (bool crowded = false; state_.value != kLeaving;) {
      __builtin_prefetch(body_.load(std::memory_order_relaxed));  // It arrives while the claim is made.
      if (leave(kPosted, kRunning)) {
        crowded = crowded_;
        run_all_but(0);
        enter(kIdle);
      } else if (crowded || !spin_while(state_, kIdle, kStayAwake, idle_spin())) {
        sleep_once(state_, kIdle);
        crowded = false;
      }
    }
  }

  Signal state_;
  Job job_ = nullptr;
  std::atomic<const void*> body_{nullptr};
  std::atomic<unsigned> next_{0};
  unsigned end_ = 0;
  std::atomic<int> callers_core_{-1};
  bool crowded_ = false;  // more threads than cores
  std::thread thread_;
};

class Team {
 public:
  void run_together(unsigned count, Job job, const void* body) {
    post(count, count, job, body);
    job(body, 0);
    finish(count);
  }

  void run_independent(unsigned count, Job job, const void* body) {
    const Clock::time_point start = Clock::now();
    const unsigned threads = start < alone_until_ ? 1 : std::min(count, tasklet_cores());
    post(count, threads, job, body);
    for (unsigned id = 0; id < share_start(1, count, threads); ++id) job(body, id);
    if (const Clock::duration slept = finish(threads); slept.count() > 0) back_off(start, slept);
  }

 private:
  // If most of a call went on a thread that had lost its core, do without threads for a while, and for longer
  // each time that it soon happens again.
  void back_off(Clock::time_point start, Clock::duration slept) {
    const Clock::time_point now = Clock::now();
    if (2 * slept < now - start) return;
    back_off_factor_ = start - alone_until_ < 4 * slept ? std::min(2 * back_off_factor_ + 1, 15) : 0;
    alone_until_ = now + std::min<Clock::duration>(back_off_factor_ * slept, std::chrono::milliseconds(100));
  }

  static unsigned share_start(unsigned thread, unsigned count, unsigned threads) {
    return (thread * count + threads - 1) / threads;
  }

  // The caller is thread 0. All threads start before any is given work, since starting one can fail.
  void post(unsigned count, unsigned threads, Job job, const void* body) {
    for (; started_ + 1 < threads; ++started_) workers_[started_].start();
    for (unsigned thread = 1; thread < threads; ++thread) {
      workers_[thread - 1].post(job, body, share_start(thread, count, threads),
                                share_start(thread + 1, count, threads), threads > tasklet_cores());
    }
  }

  Clock::duration finish(unsigned threads) {
    Clock::duration slept{};
    for (unsigned i = 0; i + 1 < threads; ++i) workers_[i].help();
    for (unsigned i = 0; i + 1 < threads; ++i) slept += workers_[i].finish();
    return slept;
  }

  Worker workers_[kMaxTasklets - 1];
  unsigned started_ = 0;
  Clock::time_point alone_until_;
  int back_off_factor_ = 0;
};

// Sole use of the program's team, unless another thread or an enclosing call has it.
class Lease {
 public:
  Lease() : held_(!taken_.exchange(true, std::memory_order_acquire)) {}
  ~Lease() {
    if (held_) taken_.store(false, std::memory_order_release);
  }
  explicit operator bool() const { return held_; }

  // The team is never destroyed, so that it can be used until the very end. A forked child has no threads.
  Team* operator->() const {
    [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
      team_ = nullptr;
      taken_ = false;
    });
    if (!team_) team_ = new Team;
    return team_;
  }

 private:
  static inline std::atomic<bool> taken_{false};
  static inline Team* team_ = nullptr;
  bool held_;
};

}  // namespace

void port::run_together(unsigned count, Job job, const void* body) {
  if (const Lease team; team) return team->run_together(count, job, body);
  Team().run_together(count, job, body);
}

void port::run_independent(unsigned count, Job job, const void* body) {
  if (const Lease team; team) return team->run_independent(count, job, body);
  for (unsigned id = 0; id < count; ++id) job(body, id);
}

}  // namespace tasklet

unsigned tasklet_cores() {
  static const unsigned cores = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : kMaxTasklets;
  }();
  return cores;
}

}  // namespace Accept
