// Tasklets: a few numbered strands that run one function. They are threads on the host, and take turns on
// one core on a Zynq.
#pragma once

namespace Accept {

inline constexpr unsigned kMaxTasklets = 24;

class Tasklet;

namespace tasklet {

struct Group;
using Job = void (*)(const void* body, unsigned id) noexcept;

void run_group(unsigned count, void (*call)(const void* body, Tasklet&) noexcept, const void* body);
void run_each(unsigned count, Job job, const void* body);

}  // namespace tasklet

// What a tasklet wrote before a barrier or a notify() is visible to those that waited for it.
class Tasklet {
 public:
  Tasklet(tasklet::Group& group, unsigned id, unsigned count) : group_(group), id_(id), count_(count) {}

  unsigned id() const { return id_; }
  unsigned count() const { return count_; }

  // Returns once every tasklet has called it.
  void barrier();

  // A handshake: each of the two calls returns once the other has been made. One notify() meets one
  // wait_for().
  void notify();
  void wait_for(unsigned notifier);

 private:
  tasklet::Group& group_;
  unsigned id_;
  unsigned count_;
};

// How many tasklets can run at the same instant.
unsigned tasklet_cores();

// Calls body(Tasklet&) on `count` tasklets, and returns when all have. A count outside 1 to kMaxTasklets
// throws std::invalid_argument. An exception that leaves `body` ends the program, since others may be
// waiting.
template <class Body>
void run_tasklets(unsigned count, const Body& body) {
  const auto call = [](const void* erased, Tasklet& self) noexcept {
    (*static_cast<const Body*>(erased))(self);
  };
  tasklet::run_group(count, call, &body);
}

// Calls body(id) for tasklets that never wait for each other. They share one thread a core, and the caller
// runs those whose thread is late, so this stays fast on a busy machine.
template <class Body>
void for_each_tasklet(unsigned count, const Body& body) {
  const auto job = [](const void* erased, unsigned id) noexcept { (*static_cast<const Body*>(erased))(id); };
  tasklet::run_each(count, job, &body);
}

// Throws std::invalid_argument unless there can be so many.
void check_tasklet_count(unsigned count);

}  // namespace Accept
