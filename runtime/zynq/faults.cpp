// Faults, abort() and the deadline: each ends the run with its cause and a picture of the stack.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include "core/port.hpp"
#include "zynq/signals.hpp"
#include "zynq/snapshot.hpp"
#include "zynq/text.hpp"
#include "zynq/zynq.hpp"

extern "C" char accept_vectors[];

namespace Accept::zynq {
namespace {

using snapshot::kPc;
using snapshot::kSp;

constexpr std::uint32_t kGicCpu = 0xF8F00100, kGic = 0xF8F01000;

enum Vector { kUndefined = 1, kSupervisorCall = 2, kPrefetchAbort = 3, kDataAbort = 4, kInterrupt = 6 };

struct Context {
  std::uint32_t registers[16];
  std::uint32_t cpsr;
};

const char* stated_cause;

bool between(std::uint32_t value, const char* first, const char* end) {
  return value >= address_of(first) && value <= address_of(end);
}

// The exception's return address is past the instruction, by a distance that depends on its kind.
std::uint32_t instruction_address(const Context& context, Vector vector) {
  const bool thumb = context.cpsr & 0x20;
  if (vector == kDataAbort) return context.registers[kPc] - 8;
  return context.registers[kPc] - (thumb && (vector == kUndefined || vector == kSupervisorCall) ? 2 : 4);
}

void describe_data_abort(Text& cause, std::uint32_t sp) {
  std::uint32_t address = 0, status = 0;
  asm volatile("mrc p15, 0, %0, c6, c0, 0; mrc p15, 0, %1, c5, c0, 0" : "=r"(address), "=r"(status));
  const std::uint32_t bottom = address_of(accept_stack_bottom);
  const bool stack_is_spent = !between(sp, accept_stack_bottom + 0x100, accept_stack_top);
  const bool is_probe = address < bottom && bottom - address <= 0x2000;
  const bool has_wrapped = address >= 0xC0000000 || sp > run().ddr_size;
  if (is_probe || (stack_is_spent && (address < bottom || has_wrapped))) {
    cause << "stack overflow: the stack holds " << (address_of(accept_stack_top) - bottom) / 1024
          << " KiB, and STACK sets its size in MiB";
  } else if ((status & 0x40F) == 0x406) {
    cause << "data abort: an earlier access met a bus error. Is the right bitstream loaded?";
  } else {
    cause << "data abort: " << ((status & 0x40F) == 1 ? "misaligned " : "invalid ")
          << (status & 0x800 ? "write to " : "read of ") << Address{address};
  }
}

bool is_handled(int signal) { return has_handler && has_handler(signal); }

// Left active, it would block the next program's deadline.
std::uint32_t acknowledge_interrupt() {
  const std::uint32_t interrupt = reg(kGicCpu + 0x0C);
  reg(kGicCpu + 0x10) = interrupt;
  return interrupt;
}

void send_stack(const Context& context) {
  static snapshot::Stack stack;
  std::memcpy(stack.registers, context.registers, sizeof stack.registers);
  const std::uint32_t sp = context.registers[kSp] & ~3;
  std::size_t count = 0;
  for (std::uint32_t slot =
           between(sp, accept_stack_bottom, accept_stack_top) ? sp : address_of(accept_stack_bottom);
       slot < address_of(accept_stack_top) && count < std::size(stack.words); slot += 4) {
    const std::uint32_t value = reg(slot);
    const bool frame_pointer = value % 4 == 0 && between(value, at<char>(slot), accept_stack_top);
    if (frame_pointer || between(value, accept_code_start, accept_code_end))
      stack.words[count++] = {slot, value};
  }
  port::Wire()->lines("stack", &stack, sizeof stack.registers + count * sizeof stack.words[0]);
}

}  // namespace

void start_fault_handling() {
  asm volatile("mcr p15, 0, %0, c12, c0, 0; isb" ::"r"(accept_vectors));
  // An earlier program may have left interrupts enabled or pending.
  for (std::uint32_t bank = 0; bank < 12; bank += 4) {
    reg(kGic + 0x180 + bank) = ~0U;
    reg(kGic + 0x280 + bank) = ~0U;
  }
  reg(kGic + 0x100) = 1 << block::kDeadlineInterrupt;
  reg(kGic) = 1;
  reg(kGicCpu + 4) = 0xF8;  // Let every priority through.
  reg(kGicCpu) = 1;
}

void crash(const char* cause) {
  stated_cause = cause;
  __builtin_trap();
}

void crash_unless_handled(int signal, const char* cause) {
  if (is_handled(signal)) {
    // The handler may end the run in its own way, and the cause would be lost.
    print(cause, std::strlen(cause));
    print("\n", 1);
    run_handler(signal);
  }
  crash(cause);
}

extern "C" [[noreturn]] void accept_handle_exception(Context& context, Vector vector) {
  static Context first;
  static Text cause;
  static bool timed_out;
  static unsigned entries;

  if (is_ending()) {
    if (vector == kInterrupt) acknowledge_interrupt();
    finish("fault", 0, "");
  }
  // Flushing can fault again if the program has overwritten stdio. The first cause is the one to report.
  if (entries++ == 0) {
    first = context;
    first.registers[kPc] = instruction_address(context, vector);
    if (stated_cause) {
      cause << stated_cause;
    } else if (vector == kInterrupt) {
      const std::uint32_t interrupt = acknowledge_interrupt();
      timed_out = interrupt == block::kDeadlineInterrupt;
      if (!timed_out) cause << "unexpected interrupt " << interrupt;
    } else if (vector == kDataAbort) {
      describe_data_abort(cause, context.registers[kSp]);
    } else if (vector == kPrefetchAbort) {
      cause << "prefetch abort: jump to " << Address{first.registers[kPc]};
    } else {
      cause << (vector == kUndefined ? "undefined instruction at " : "unexpected exception at ")
            << Address{first.registers[kPc]};
    }
    if (!stated_cause && vector != kInterrupt && is_handled(vector == kUndefined ? SIGILL : SIGSEGV)) {
      cause << " (on the Zynq, a fault does not run the program's signal handler)";
    }
    std::fflush(stdout);
  }
  send_stack(first);
  finish(timed_out ? "timeout" : "fault", 0, cause.c_str());
}

}  // namespace Accept::zynq

using namespace Accept::zynq;

extern "C" {

[[gnu::weak]] int _getpid() { return 1; }

[[gnu::weak]] int _kill(int, int signal) {
  static Text cause;
  crash(signal == SIGABRT ? "abort() was called" : (cause << "signal " << signal << " was raised").c_str());
}

// newlib's exits with a status if a handler returns, and the crash would pass for an ordinary failure.
[[gnu::weak]] void abort() {
  if (is_handled(SIGABRT)) run_handler(SIGABRT);
  crash("abort() was called");
}

[[gnu::weak]] void __assert_func(const char* file, int line, const char*, const char* expression) {
  Text cause;
  cause << "assertion failed: " << expression << " (" << file << ":" << line << ")";
  crash_unless_handled(SIGABRT, cause.c_str());
}

// libgcc's integer division calls these, and would otherwise carry on with a made-up quotient.
void __aeabi_idiv0() { crash_unless_handled(SIGFPE, "integer division by zero"); }
void __aeabi_ldiv0() { crash_unless_handled(SIGFPE, "integer division by zero"); }
}
