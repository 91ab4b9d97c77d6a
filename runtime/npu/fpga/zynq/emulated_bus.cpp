#include <accept/runtime.h>
#include <accept/zynq.h>

#include <iterator>

#include "fpga/zynq/buses.hpp"
#include "hardware/spec.hpp"

namespace Accept::hardware {
namespace {

// The emulator has no clock that follows the host's, so polls stand in for one: this is several seconds.
constexpr uint32_t kPollsWithoutProgress = 400'000'000;

Mailbox& mailbox() { return *static_cast<Mailbox*>(accept_mailbox()); }

// Returns false if the RTL's clock stands still.
bool wait_for_answer(const Mailbox& box, uint32_t request) {
  for (uint32_t progress = box.progress;;) {
    for (uint32_t poll = 0; poll < kPollsWithoutProgress; ++poll) {
      if (box.answered.load(std::memory_order_relaxed) == request) return true;
    }
    if (box.progress == progress) return false;
    progress = box.progress;
  }
}

}  // namespace

uint64_t EmulatedBus::signature() { return transact(Mailbox::Command::kSignature, 0, 0); }

uint32_t EmulatedBus::read(Register source) {
  return transact(Mailbox::Command::kRead, static_cast<uint32_t>(source), 0);
}

void EmulatedBus::write(Register target, uint32_t value) {
  Mailbox& box = mailbox();
  if (box.write_count == std::size(box.writes)) signature();  // any command delivers them
  box.writes[box.write_count++] = {static_cast<uint32_t>(target), value};
}

uint32_t EmulatedBus::wait_until_clear(uint32_t bits, uint64_t cycles) {
  return transact(Mailbox::Command::kWaitUntilClear, bits, cycles);
}

uint64_t EmulatedBus::transact(Mailbox::Command command, uint32_t argument, uint64_t cycle_limit) {
  accept_clock_pause();
  Mailbox& box = mailbox();
  box.command = command;
  box.argument = argument;
  box.cycle_limit = cycle_limit;
  const uint32_t request = box.requested + 1;
  box.requested = request;
  const bool answered = wait_for_answer(box, request);
  std::atomic_thread_fence(std::memory_order_acquire);
  box.write_count = 0;

  const auto nanoseconds = [&] { return cycles_ * 1000 / kClockMhz; };
  const uint64_t before = nanoseconds();
  cycles_ += box.cycles;
  accept_clock_advance(nanoseconds() - before);
  accept_clock_resume();

  if (!answered) {
    accept_fail(
        "The emulator has no FPGA, and the NPU's simulated RTL does not answer. Run this program "
        "from a build folder that has Verilator's model of it, or use the back end `sim`.");
  }
  if (box.failure[0] != '\0') accept_fail("%s", box.failure);
  return box.answer;
}

}  // namespace Accept::hardware
