// Barriers and handshakes, written once on the port's signals.
#include <accept/runtime.h>

#include <cstdio>
#include <stdexcept>

#include "port.hpp"

namespace Accept {
namespace tasklet {

struct Group {
  struct alignas(64) Handshake {
    Signal offered;  // 1 from a notify() until its wait_for()
  };

  unsigned count;
  void (*call)(const void*, Tasklet&) noexcept;
  const void* body;
  alignas(64) std::atomic<unsigned> arrived{0};
  Signal barriers_passed{};
  Handshake handshakes[kMaxTasklets]{};
};

void run_group(unsigned count, void (*call)(const void*, Tasklet&) noexcept, const void* body) {
  check_tasklet_count(count);
  Group group{count, call, body};
  const Job job = [](const void* erased, unsigned id) noexcept {
    Group& shared = **static_cast<Group* const*>(erased);
    Tasklet self(shared, id, shared.count);
    shared.call(shared.body, self);
  };
  Group* const address = &group;
  port::run_together(count, job, &address);
}

void run_each(unsigned count, Job job, const void* body) {
  check_tasklet_count(count);
  port::run_independent(count, job, body);
}

}  // namespace tasklet

using tasklet::port::wait_while;
using tasklet::port::wake;

void check_tasklet_count(unsigned count) {
  if (count >= 1 && count <= kMaxTasklets) return;
  char message[80];
  std::snprintf(message, sizeof message, "cannot run %u tasklets: choose from 1 to %u", count, kMaxTasklets);
  throw std::invalid_argument(message);
}

void Tasklet::barrier() {
  tasklet::Signal& passed = group_.barriers_passed;
  const std::uint32_t before = passed.value;
  if (++group_.arrived < count_) return wait_while(passed, before, count_);
  group_.arrived.store(0, std::memory_order_relaxed);
  passed.value = before + 1;
  wake(passed);
}

void Tasklet::notify() {
  tasklet::Signal& offered = group_.handshakes[id_].offered;
  offered.value = 1;
  wake(offered);
  wait_while(offered, 1, count_);
}

void Tasklet::wait_for(unsigned notifier) {
  if (notifier >= count_ || notifier == id_) {
    accept_fail("tasklet %u of %u cannot wait for tasklet %u", id_, count_, notifier);
  }
  tasklet::Signal& offered = group_.handshakes[notifier].offered;
  // Another waiter may take the offer first.
  do {
    wait_while(offered, 0, count_);
  } while (offered.value.exchange(0) == 0);
  wake(offered);
}

}  // namespace Accept
