// Signals that a program sends to itself. Nothing else sends any.
#include "zynq/signals.hpp"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include "zynq/libc/with_errno.hpp"

extern "C" sigset_t accept_blocked_signals;
extern "C" int _kill(int process, int signal);

namespace Accept::zynq {
namespace {

constexpr sigset_t bit(int signal) { return sigset_t{1} << signal; }

constexpr sigset_t kUnstoppable = bit(SIGKILL) | bit(SIGSTOP);
constexpr sigset_t kHarmless = bit(SIGCHLD) | bit(SIGCONT) | bit(SIGURG) | bit(SIGWINCH);

struct sigaction actions[NSIG];
sigset_t pending;
stack_t alternate_stack{nullptr, SS_DISABLE, 0};

bool is_signal(int number) { return number > 0 && number < NSIG; }

void deliver_pending() {
  while (const sigset_t ready = pending & ~accept_blocked_signals) {
    const int signal = __builtin_ctz(ready);
    pending &= ~bit(signal);
    if (has_handler(signal)) {
      run_handler(signal);
    } else if (actions[signal].sa_handler == SIG_DFL && !(bit(signal) & kHarmless)) {
      _kill(getpid(), signal);
    }
  }
}

int send(int signal) {
  if (signal == 0) return 0;
  if (!is_signal(signal)) return EINVAL;
  pending |= bit(signal);
  deliver_pending();
  return 0;
}

}  // namespace

bool has_handler(int signal) {
  return actions[signal].sa_handler != SIG_DFL && actions[signal].sa_handler != SIG_IGN;
}

void run_handler(int signal) {
  const struct sigaction action = actions[signal];
  const sigset_t blocked = accept_blocked_signals;
  accept_blocked_signals |=
      (action.sa_mask & ~kUnstoppable) | (action.sa_flags & SA_NODEFER ? 0 : bit(signal));
  if (action.sa_flags & SA_RESETHAND) actions[signal] = {};
  siginfo_t information{signal, SI_USER, 0, getpid(), 0, nullptr};
  action.sa_flags& SA_SIGINFO ? action.sa_sigaction(signal, &information, nullptr)
                              : action.sa_handler(signal);
  accept_blocked_signals = blocked;
}

}  // namespace Accept::zynq

using namespace Accept::zynq;

extern "C" {

[[gnu::weak]] int sigaction(int signal, const struct sigaction* action, struct sigaction* old) {
  if (!is_signal(signal) || (action && (bit(signal) & kUnstoppable))) return with_errno(EINVAL);
  const struct sigaction before = actions[signal];
  if (action) actions[signal] = *action;
  if (action && action->sa_handler == SIG_IGN) pending &= ~bit(signal);
  if (old) *old = before;
  return 0;
}

[[gnu::weak]] sighandler_t signal(int number, sighandler_t handler) {
  struct sigaction action = {};
  action.sa_handler = handler;
  return sigaction(number, &action, &action) == 0 ? action.sa_handler : SIG_ERR;
}

// A handler stays on the main stack. The other matters only after a stack overflow, which ends the run.
[[gnu::weak]] int sigaltstack(const stack_t* stack, stack_t* old) {
  const stack_t before = alternate_stack;
  if (stack) alternate_stack = *stack;
  if (old) *old = before;
  return 0;
}

[[gnu::weak]] int raise(int signal) { return with_errno(send(signal)); }

[[gnu::weak]] int kill(pid_t process, int signal) {
  return with_errno(process == getpid() || process == 0 ? send(signal) : ESRCH);
}

[[gnu::weak]] int pthread_kill(pthread_t thread, int signal) {
  return thread == pthread_self() ? send(signal) : ESRCH;
}

[[gnu::weak]] int pthread_sigmask(int how, const sigset_t* set, sigset_t* old) {
  if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return EINVAL;
  const sigset_t before = accept_blocked_signals;
  if (set) {
    const sigset_t wanted = how == SIG_BLOCK ? before | *set : how == SIG_UNBLOCK ? before & ~*set : *set;
    accept_blocked_signals = wanted & ~kUnstoppable;
  }
  if (old) *old = before;
  deliver_pending();
  return 0;
}

[[gnu::weak]] int sigprocmask(int how, const sigset_t* set, sigset_t* old) {
  return with_errno(pthread_sigmask(how, set, old));
}

[[gnu::weak]] int sigpending(sigset_t* set) {
  *set = pending;
  return 0;
}

[[gnu::weak]] void siglongjmp(sigjmp_buf buffer, int value) {
  struct SavedMask {
    int is_saved;
    sigset_t mask;
  } saved;
  __builtin_memcpy(&saved, &buffer[13], sizeof saved);  // Where setjmp.S puts it.
  if (saved.is_saved) pthread_sigmask(SIG_SETMASK, &saved.mask, nullptr);
  _longjmp(buffer, value);
}

[[gnu::weak]] int sigemptyset(sigset_t* set) {
  *set = 0;
  return 0;
}

[[gnu::weak]] int sigfillset(sigset_t* set) {
  *set = ~sigset_t{0};
  return 0;
}

[[gnu::weak]] int sigaddset(sigset_t* set, int signal) {
  if (!is_signal(signal)) return with_errno(EINVAL);
  *set |= bit(signal);
  return 0;
}

[[gnu::weak]] int sigdelset(sigset_t* set, int signal) {
  if (!is_signal(signal)) return with_errno(EINVAL);
  *set &= ~bit(signal);
  return 0;
}

[[gnu::weak]] int sigismember(const sigset_t* set, int signal) {
  return is_signal(signal) ? (*set & bit(signal)) != 0 : with_errno(EINVAL);
}
}
