// The program may have failed inside malloc, stdio or the loader, with its lock held or its data damaged.
// So the report allocates nothing, gives up a step that blocks or faults, and always ends with the first
// signal.
#include "host/signals.hpp"

#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <atomic>
#include <csetjmp>
#include <cstdio>
#include <iterator>

namespace Accept::port {
namespace {

constexpr int kFaults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

handover::Record* record;
pid_t recording_process;
std::atomic<long> reporting_thread;
sigjmp_buf give_up_step;

void report_signal(int signal);

void catch_signal(int signal) {
  struct sigaction action {};
  action.sa_handler = report_signal;
  action.sa_flags = SA_ONSTACK;
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

// Not backtrace(), whose first call loads the unwinder and so allocates.
void record_stack() {
  const auto add_frame = [](_Unwind_Context* context, void*) {
    int was_interrupted = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (record->frame_count == 0 && !was_interrupted) return _URC_NO_REASON;  // The handler's own.
    record->frames[record->frame_count++] = address - _r_debug.r_map->l_addr;
    return record->frame_count < std::size(record->frames) ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(add_frame, nullptr);
}

// A thread that keeps the lock this long is not in the middle of a line.
void flush_console() {
  for (int milliseconds = 0; milliseconds < 100 && ftrylockfile(stdout) != 0; ++milliseconds) usleep(1000);
  fflush_unlocked(stdout);
}

void unblock(int signal) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

void attempt(void (*step)()) {
  if (sigsetjmp(give_up_step, 1) != 0) return;
  alarm(2);
  std::signal(SIGALRM, SIG_IGN);  // Drops one that the program's own timer has left pending.
  catch_signal(SIGALRM);
  unblock(SIGALRM);
  for (const int fault : kFaults) {
    catch_signal(fault);
    unblock(fault);
  }
  step();
}

void report_signal(int signal) {
  const long thread = syscall(SYS_gettid);
  if (long first = 0; !reporting_thread.compare_exchange_strong(first, thread)) {
    if (first == thread) siglongjmp(give_up_step, 1);
    if (signal == SIGALRM) syscall(SYS_tgkill, getpid(), first, SIGALRM);
    for (;;) pause();
  }
  if (getpid() == recording_process) {
    record->first_signal = signal;  // It stands even if another thread exits before the report is done.
    attempt(record_stack);
  }
  attempt(flush_console);
  std::signal(signal, SIG_DFL);
  unblock(signal);
  std::raise(signal);
}

// A sanitizer's handler says more than ours.
void catch_unless_handled(int signal) {
  struct sigaction earlier {};
  if (sigaction(signal, nullptr, &earlier) == 0 && earlier.sa_handler == SIG_DFL) catch_signal(signal);
}

}  // namespace

void catch_fatal_signals(handover::Record& shared) {
  record = &shared;
  recording_process = getpid();
  static char handler_stack[128 << 10];
  const stack_t stack{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  for (const int fault : kFaults) catch_unless_handled(fault);
  catch_unless_handled(handover::kDeadlineSignal);
}

}  // namespace Accept::port
