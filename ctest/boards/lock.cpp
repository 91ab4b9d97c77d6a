#include "boards/lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "support/text.hpp"

namespace Accept {
namespace {

std::string describe_process(Peer peer) {
  passwd entry{}, *user = nullptr;
  char storage[4096];
  getpwuid_r(peer.uid, &entry, storage, sizeof storage, &user);
  std::error_code unreadable;
  const fs::path folder = fs::read_symlink(fmt::format("/proc/{}/cwd", peer.pid), unreadable);
  return fmt::format("{} (process {}{})", user ? user->pw_name : fmt::format("user {}", peer.uid), peer.pid,
                     folder.empty() ? "" : " in " + folder.native());
}

// These locks are apart from those of flock(), which terminal programs and libserialport take.
constexpr off_t kHolderByte = 0, kAskerByte = 1;

struct flock byte_lock(off_t byte, short type) {
  return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1, .l_pid = 0};
}

// False only if another has it. No one can lock a port that is absent.
bool set_lock(const Fd& port, off_t byte, short type) {
  const struct flock lock = byte_lock(byte, type);
  return fcntl(port.get(), F_OFD_SETLK, &lock) == 0 || errno != EAGAIN;
}

bool is_locked_by_another(const Fd& port, off_t byte) {
  struct flock lock = byte_lock(byte, F_WRLCK);
  return fcntl(port.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool is_still_at(const Fd& port, const std::string& path) {
  struct stat opened {
  }, named{};
  return fstat(port.get(), &opened) == 0 && stat(path.c_str(), &named) == 0 && opened.st_nlink > 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

}  // namespace

// Users name a board as they like, so its serial port identifies it: as typed, which lasts through a power
// cycle, and as the device that this leads to, which others may have typed instead.
std::vector<std::string> BoardLock::names() const {
  std::error_code absent;
  std::vector<std::string> names{board_.is_simulated() ? board_.loader + ' ' + board_.name : board_.serial};
  const fs::path device = fs::canonical(board_.serial, absent);
  if (!device.empty() && device != board_.serial) names.push_back(device);
  for (std::string& name : names) name = "accept-board-" + hash_of(name);
  return names;
}

bool BoardLock::try_take() {
  if (is_held()) return true;
  for (const std::string& name : names()) sockets_.push_back(listen_as(name));
  if (!std::ranges::all_of(sockets_, &Fd::operator bool) || !try_lock_port()) release();
  return is_held();
}

void BoardLock::release() {
  unlock_port();
  sockets_.clear();
}

Fd BoardLock::open_port() const {
  return Fd(open(board_.serial.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
}

bool BoardLock::try_lock_port() {
  const std::lock_guard guard(port_mutex_);
  if (is_still_at(port_, board_.serial)) return true;
  port_ = open_port();
  if (set_lock(port_, kHolderByte, F_WRLCK)) return true;
  port_ = {};
  return false;
}

void BoardLock::unlock_port() {
  const std::lock_guard guard(port_mutex_);
  set_lock(port_, kHolderByte, F_UNLCK);  // A child that is just starting may still share the descriptor.
  port_ = {};
}

bool BoardLock::is_asked_through_port() const {
  const std::lock_guard guard(port_mutex_);
  return is_locked_by_another(port_, kAskerByte);
}

std::string BoardLock::holder(bool ask) const {
  for (const std::string& name : names()) {
    if (const Fd connection = connect_to(name)) {
      if (ask) write_all(connection.get(), "?");
      return describe_process(peer_of(connection.get()));
    }
  }
  const Fd port = open_port();
  if (!is_locked_by_another(port, kHolderByte)) return "";
  if (ask) {
    set_lock(port, kAskerByte, F_RDLCK);
    // The holder looks at each poll.
    for (int poll = 0; poll < 2 && is_locked_by_another(port, kHolderByte); ++poll)
      std::this_thread::sleep_until(after(kPollSeconds));
  }
  return "a process in another container";
}

bool BoardLock::wait_until_asked(int stop) const {
  for (;;) {
    const int ready =
        wait_for_input({stop, sockets_.front().get(), sockets_.back().get()}, after(kPollSeconds));
    if (ready == stop) return false;
    if (is_asked_through_port()) return true;
    if (ready < 0) continue;
    const Fd connection = accept_from(ready);
    if (wait_for_input({connection.get()}, after(1)) >= 0 && !read_some(connection.get()).empty())
      return true;
  }
}

}  // namespace Accept
