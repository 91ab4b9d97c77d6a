#include "boards/lock.hpp"

#include <fmt/core.h>
#include <pwd.h>

#include <algorithm>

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

}  // namespace

// Users name a board as they like, so its serial port identifies it: as typed, which lasts through a power
// cycle, and as the device that this leads to, which others may have typed instead.
std::vector<std::string> BoardLock::names() const {
  std::error_code absent;
  std::vector<std::string> names{board_.is_emulator() ? "qemu " + board_.name : board_.serial};
  const fs::path device = board_.is_emulator() ? "" : fs::canonical(board_.serial, absent);
  if (!device.empty() && device != board_.serial) names.push_back(device);
  for (std::string& name : names) name = "accept-board-" + hash_of(name);
  return names;
}

bool BoardLock::try_take() {
  if (is_held()) return true;
  for (const std::string& name : names()) sockets_.push_back(listen_as(name));
  if (!std::ranges::all_of(sockets_, &Fd::operator bool)) release();
  return is_held();
}

std::string BoardLock::holder(bool ask) const {
  for (const std::string& name : names()) {
    if (const Fd connection = connect_to(name)) {
      if (ask) write_all(connection.get(), "?");
      return describe_process(peer_of(connection.get()));
    }
  }
  return "";
}

bool BoardLock::wait_until_asked(int stop) const {
  for (;;) {
    const int ready = wait_for_input({stop, sockets_.front().get(), sockets_.back().get()}, Deadline::max());
    if (ready == stop) return false;
    const Fd connection = accept_from(ready);
    if (wait_for_input({connection.get()}, after(1)) >= 0 && !read_some(connection.get()).empty())
      return true;
  }
}

}  // namespace Accept
