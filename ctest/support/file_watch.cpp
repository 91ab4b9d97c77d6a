#include "support/file_watch.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <future>
#include <vector>

namespace Accept {
namespace {

struct PathCall {
  int number;
  int path;  // Which argument. If it is the second, the first is the folder to start from.
  FileUse::Kind kind;
  bool has_flags = false;  // Those of open(2), after the path.
};

using enum FileUse::Kind;
constexpr PathCall kPathCalls[] = {
    {SYS_openat, 1, kRead, true}, {SYS_openat2, 1, kRead},      {SYS_execve, 0, kRead},
    {SYS_execveat, 1, kRead},     {SYS_newfstatat, 1, kProbed}, {SYS_statx, 1, kProbed},
    {SYS_faccessat, 1, kProbed},  {SYS_faccessat2, 1, kProbed}, {SYS_readlinkat, 1, kProbed},
#ifdef SYS_open
    {SYS_open, 0, kRead, true},   {SYS_creat, 0, kReplaced},    {SYS_stat, 0, kProbed},
    {SYS_lstat, 0, kProbed},      {SYS_access, 0, kProbed},     {SYS_readlink, 0, kProbed},
#endif
};

// For the calling thread and the processes that it starts. Returns the listener, or -1.
int hold_path_calls(bool only_replacing) {
  std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const PathCall& call : kPathCalls) {
    std::vector<sock_filter> steps{BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)};
    if (only_replacing && call.has_flags) {
      const auto flags =
          static_cast<unsigned>(offsetof(seccomp_data, args) + (call.path + 1) * sizeof(std::uint64_t));
      steps = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, flags), BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_TRUNC, 0, 1),
               steps[0], BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    } else if (only_replacing && call.kind != kReplaced) {
      continue;
    }
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<unsigned>(call.number), 0,
                              static_cast<std::uint8_t>(steps.size())));
    filter.insert(filter.end(), steps.begin(), steps.end());
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  // Without SPEC_ALLOW, some kernels would slow the child's speculation. TSYNC_ESRCH changes nothing here,
  // and is refused by the kernels that are too old to let a held call go on.
  return static_cast<int>(syscall(
      SYS_seccomp, SECCOMP_SET_MODE_FILTER,
      SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW | SECCOMP_FILTER_FLAG_TSYNC_ESRCH,
      &program));
}

// Returns false if the child's memory is closed to us.
bool note_call(const seccomp_notif& request, const std::vector<std::string>& ignored, FileUses& uses) {
  const PathCall& call = *std::ranges::find(kPathCalls, request.data.nr, &PathCall::number);
  const auto* const arguments = request.data.args;
  char typed[PATH_MAX + 1] = "";
  const iovec here{typed, PATH_MAX}, there{reinterpret_cast<void*>(arguments[call.path]), PATH_MAX};
  if (process_vm_readv(static_cast<int>(request.pid), &here, 1, &there, 1, 0) < 0) return errno != EPERM;
  if (!*typed) return true;

  fs::path path = typed;
  if (path.is_relative()) {
    const int folder = call.path == 0 ? AT_FDCWD : static_cast<int>(arguments[0]);
    std::error_code closed;
    path = fs::read_symlink(folder == AT_FDCWD ? fmt::format("/proc/{}/cwd", request.pid)
                                               : fmt::format("/proc/{}/fd/{}", request.pid, folder),
                            closed) /
           path;
    if (closed) return closed != std::errc::permission_denied;
  }
  const std::string as_folder = path.lexically_normal() / "";
  if (std::ranges::any_of(ignored, [&](const std::string& one) { return as_folder.starts_with(one); }))
    return true;
  const auto flags = call.has_flags ? arguments[call.path + 1] : 0;
  const FileUse::Kind kind = flags & O_TRUNC                                       ? kReplaced
                             : (flags & O_ACCMODE) == O_WRONLY || (flags & O_EXCL) ? kWritten
                                                                                   : call.kind;
  FileUse& use = uses.try_emplace(path, FileUse{kProbed}).first->second;
  if (use.kind == kProbed) use = {kind, kind == kRead ? stamp_of(path) : ""};
  use.was_replaced = use.was_replaced || kind == kReplaced;
  return true;
}

}  // namespace

void FileWatch::ignore(const fs::path& path) {
  ignored_.push_back(path.lexically_normal() / "");
  ignored_.push_back(fs::weakly_canonical(path) / "");
}

// A filter cannot be taken off, so a thread of its own takes it and hands it down.
void FileWatch::start(const std::function<void()>& spawn) {
  std::promise<int> listener;
  const std::jthread spawner([&] {
    listener.set_value(hold_path_calls(only_replacing_));
    spawn();
  });
  if (const int fd = listener.get_future().get(); fd >= 0) {
    server_ = std::thread([this, owned = Fd(fd)] { serve(owned.get()); });
  } else {
    uses_.reset();
  }
}

void FileWatch::serve(int listener) {
  while (wait_for_input({stop_.read.get(), listener}, Deadline::max()) == listener &&
         !reader_is_gone(listener)) {
    seccomp_notif request{};
    if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) continue;  // The caller was interrupted.
    if (uses_ && !note_call(request, ignored_, *uses_)) uses_.reset();
    seccomp_notif_resp response{request.id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
  }
}

const std::optional<FileUses>& FileWatch::finish() {
  stop_.write = {};
  if (server_.joinable()) server_.join();
  return uses_;
}

}  // namespace Accept
