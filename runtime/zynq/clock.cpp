// The 64-bit global timer, which is the program's only clock and keeps its deadline.
#include <accept/runtime.h>
#include <accept/zynq.h>

#include "zynq/zynq.hpp"

namespace Accept::zynq {
namespace {

constexpr std::uint32_t kCounter = 0xF8F00200, kControl = 0xF8F00208, kEvent = 0xF8F0020C;
constexpr std::uint32_t kComparator = 0xF8F00210;
constexpr std::uint32_t kEnable = 1, kInterruptAtComparator = 6;

constexpr std::uint32_t kArmPll = kSlcr + 0x100, kDdrPll = kSlcr + 0x104, kIoPll = kSlcr + 0x108;

std::uint64_t ticks_per_second;
unsigned pauses = 0;
std::uint64_t paused_at;

// A clock control register picks one of the PLLs and divides it. The coding of the choice varies.
std::uint32_t clock_hz(std::uint32_t control_register, const std::uint32_t (&sources)[4]) {
  const std::uint32_t control = reg(control_register), pll = reg(sources[control >> 4 & 3]);
  const std::uint32_t factor = pll & 0x10 ? 1 : pll >> 12 & 0x7F, divisor = control >> 8 & 0x3F;
  return std::uint64_t{run().ps_clock_hz} * factor / (divisor ? divisor : 1);
}

void write_pair(std::uint32_t address, std::uint64_t value) {
  reg(address) = static_cast<std::uint32_t>(value);
  reg(address + 4) = value >> 32;
}

std::uint64_t scale(std::uint64_t value, std::uint64_t times, std::uint64_t over) {
  return value / over * times + value % over * times / over;
}

}  // namespace

void start_clock() {
  ticks_per_second = accept_is_emulated() ? run().emulated_cpu_hz / block::kInstructionsPerEmulatedTick
                                          : clock_hz(kSlcr + 0x120, {kArmPll, kArmPll, kDdrPll, kIoPll}) / 2;
  reg(kControl) = 0;
  write_pair(kCounter, 0);
  write_pair(kComparator, scale(run().deadline_microseconds, ticks_per_second, 1'000'000));
  reg(kEvent) = 1;
  reg(kControl) = kEnable | (run().deadline_microseconds ? kInterruptAtComparator : 0);
  asm volatile("cpsie ia");
}

std::uint32_t uart_reference_hz() { return clock_hz(kSlcr + 0x154, {kIoPll, kIoPll, kArmPll, kDdrPll}); }

std::uint64_t microseconds() { return scale(accept_ticks(), 1'000'000, ticks_per_second); }

}  // namespace Accept::zynq

using namespace Accept::zynq;

std::uint64_t accept_ticks() {
  if (pauses > 0) return paused_at;
  for (;;) {
    const std::uint32_t high = reg(kCounter + 4), low = reg(kCounter);
    if (high == reg(kCounter + 4)) return std::uint64_t{high} << 32 | low;
  }
}

std::uint64_t accept_ticks_per_second() { return ticks_per_second; }

int accept_is_emulated() { return run().emulated_cpu_hz != 0; }

// The timer really stops, rather than the pause being subtracted: a subtraction would round differently
// from run to run, and the deadline would have to move.
void accept_clock_pause() {
  paused_at = accept_ticks();
  if (pauses++ == 0) reg(kControl) = reg(kControl) & ~kEnable;
}

void accept_clock_resume() {
  if (--pauses > 0) return;
  write_pair(kCounter, paused_at);
  set_bits(kControl, kEnable);
}

void accept_clock_advance(std::uint64_t nanoseconds) {
  constexpr std::uint64_t kPerSecond = 1'000'000'000;
  static std::uint64_t carried;  // Less than a tick, in billionths of one.
  accept_clock_pause();
  carried += nanoseconds % kPerSecond * ticks_per_second;
  paused_at += nanoseconds / kPerSecond * ticks_per_second + carried / kPerSecond;
  carried %= kPerSecond;
  accept_clock_resume();
}
