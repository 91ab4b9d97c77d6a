// The host port. The runner passes the wire and DATA as open files; run by hand, a program has neither.
#include "core/port.hpp"

#include <accept/runtime.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xil_mmu.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "core/block.hpp"
#include "host/handover.hpp"

namespace Accept::port {
namespace {

// At least as much as any Zynq program can have.
constexpr rlim_t kStackSize = 120 << 20;

pid_t reporting_process;  // A forked child must not end its parent's run.
pthread_mutex_t wire_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void send(const char* bytes, std::size_t size) {
  if (getpid() == reporting_process && write(handover::kWireFd, bytes, size) < 0) reporting_process = 0;
}

constinit wire::Writer writer(send, handover::kToken);

void map_data() {
  struct stat file {};
  if (fstat(handover::kDataFd, &file) != 0) accept_fail("cannot read DATA: %s", std::strerror(errno));
  // The anonymous mapping is one byte longer, which supplies the NUL.
  void* const address = reinterpret_cast<void*>(std::uintptr_t{block::kDataAddress});
  const auto map = [&](std::size_t size, int flags, int fd) {
    if (size > 0 && mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | flags, fd, 0) != address) {
      accept_fail("cannot put DATA at %p: %s. Link the program with -pie.", address, std::strerror(errno));
    }
  };
  map(file.st_size + 1, MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1);
  map(file.st_size, MAP_FIXED | MAP_POPULATE, handover::kDataFd);
  close(handover::kDataFd);
}

// Sends the call stack as addresses in the program's file, then lets the signal take its course.
void report_signal(int signal) {
  alarm(2);  // Flushing can block on a lock that the failed code holds.
  std::fflush(stdout);
  void* frames[64];
  std::uint64_t addresses[64];
  const int count = backtrace(frames, 64);
  for (int i = 0; i < count; ++i)
    addresses[i] = reinterpret_cast<std::uintptr_t>(frames[i]) - _r_debug.r_map->l_addr;
  constexpr int kHandlerFrames = 2;
  if (count > kHandlerFrames) {
    Wire()->lines("stack", addresses + kHandlerFrames, (count - kHandlerFrames) * sizeof addresses[0]);
  }
  std::raise(signal);
}

void catch_fatal_signals() {
  static char handler_stack[64 << 10];
  const stack_t stack{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = report_signal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, handover::kDeadlineSignal}) {
    struct sigaction earlier {};  // A sanitizer's handler says more than ours.
    if (sigaction(signal, nullptr, &earlier) == 0 && earlier.sa_handler == SIG_DFL) {
      sigaction(signal, &action, nullptr);
    }
  }
}

__attribute__((constructor(101))) void start() {
  const char* const given = std::getenv(handover::kVariable);
  if (!given) return;
  const bool has_data = std::strcmp(given, handover::kWithData) == 0;
  unsetenv(handover::kVariable);
  fcntl(handover::kWireFd, F_SETFD, FD_CLOEXEC);
  reporting_process = getpid();
  Wire()->line("start", std::uint64_t{wire::kVersion}, wire::Hex{0}, accept_ticks_per_second());

  // As on a terminal or a board, so that stdout and stderr interleave by line.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < kStackSize) {
    stack.rlim_cur = stack.rlim_max < kStackSize ? stack.rlim_max : kStackSize;
    setrlimit(RLIMIT_STACK, &stack);
  }
  catch_fatal_signals();
  if (has_data) map_data();
}

// The runner takes the status from the operating system.
__attribute__((destructor(101))) void finish() {
  core::close_regions();
  core::report_end("exit", 0, "");
}

}  // namespace

Wire::Wire() { pthread_mutex_lock(&wire_mutex); }
Wire::~Wire() { pthread_mutex_unlock(&wire_mutex); }
wire::Writer* Wire::operator->() const { return &writer; }

void region_ended() {}

std::uint64_t console_size() { return reporting_process ? lseek(STDOUT_FILENO, 0, SEEK_CUR) : 0; }

void end_in_failure(const char* reason) {
  std::fflush(nullptr);
  if (getpid() != reporting_process) std::fprintf(stderr, "%s\n", reason);
  core::report_end("failure", EXIT_FAILURE, reason);
  _exit(EXIT_FAILURE);
}

}  // namespace Accept::port

std::uint64_t accept_ticks() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * accept_ticks_per_second() + now.tv_nsec;
}

std::uint64_t accept_ticks_per_second() { return 1'000'000'000; }

int accept_is_emulated() { return 0; }

__attribute__((weak)) void Xil_SetTlbAttributes(UINTPTR, u32) {}
