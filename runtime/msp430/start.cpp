// A run's beginning and end, and the heap.
#include <accept/runtime.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/port.hpp"
#include "msp430/msp430.hpp"

using Function = void (*)();

extern "C" {
int accept_main(int argc, char** argv) asm("main");

// From msp430.ld.
extern char accept_data_start[], accept_data_end[], accept_data_copy[], accept_bss_start[], accept_bss_end[];
extern const Function accept_constructors[], accept_constructors_end[], accept_destructors[],
    accept_destructors_end[];
extern const uint64_t accept_build_id;
}

namespace Accept::msp430 {
namespace {

uint16_t heap_end;

// Variables are in FRAM, so their first values are set aside for the next reset.
void initialise_variables() {
  [[gnu::section(".persistent")]] static bool has_copy = false;
  memcpy(has_copy ? accept_data_start : accept_data_copy, has_copy ? accept_data_copy : accept_data_start,
         accept_data_end - accept_data_start);
  has_copy = true;
  memset(accept_bss_start, 0, accept_bss_end - accept_bss_start);
}

void run_destructors() {
  for (const Function* function = accept_destructors_end; function != accept_destructors;) (*--function)();
}

// Loaded by other means, a program assumes a LaunchPad.
void assume_block() {
  accept_block = Block();
  accept_block.end = reinterpret_cast<uint16_t>(&accept_block + 1);
}

}  // namespace

extern "C" [[noreturn]] void accept_start() {
  initialise_variables();
  if (accept_block.magic != kMagic) assume_block();
  accept_coarse_timer = accept_block.machine.coarse_timer;
  heap_end = accept_block.end;
  reopen_console();
  if (accept_block.started) report_reset();
  accept_block.started = true;
  fill_guard();
  start_console();
  start_clock();
  port::Wire()->line("start", uint64_t{wire::kVersion}, wire::Hex{accept_build_id},
                     uint64_t{kCyclesPerSecond});

  atexit(run_destructors);
  for (const Function* function = accept_constructors; function != accept_constructors_end; ++function)
    (*function)();
  static char name[] = "program";
  static char* no_arguments[] = {name, nullptr};
  exit(accept_block.argc
           ? accept_main(static_cast<int>(accept_block.argc), reinterpret_cast<char**>(accept_block.argv))
           : accept_main(1, no_arguments));
}

void finish(const char* ending, int status, const char* reason) {
  const port::Wire wire;
  const core::EndLine end = core::report_end(ending, status, reason);
  for (;;) {
    for (uint32_t turn = 0; turn < 100'000; ++turn) asm volatile("");  // About a tenth of a second.
    end.send();
  }
}

}  // namespace Accept::msp430

using namespace Accept::msp430;

void Accept::port::end_in_failure(const char* reason) {
  const Wire stops_the_clock;
  check_guard();
  finish("failure", EXIT_FAILURE, reason);
}

extern "C" void _exit(int status) {
  Accept::core::close_regions();
  const Accept::port::Wire stops_the_clock;
  check_guard();
  finish("exit", status, "");
}

extern "C" [[gnu::weak]] void* sbrk(ptrdiff_t increment) {
  // Only malloc calls this, and its sizes are unsigned.
  if (static_cast<size_t>(increment) > kFramEnd - heap_end) {
    errno = ENOMEM;
    return reinterpret_cast<void*>(-1);
  }
  heap_end += increment;
  return reinterpret_cast<void*>(heap_end - increment);
}
