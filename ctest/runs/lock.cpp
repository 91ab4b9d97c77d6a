#include "runs/lock.hpp"

#include <fmt/core.h>
#include <sys/file.h>

#include <cerrno>
#include <thread>

namespace Accept {

Fd await_lock(Fd file, std::string_view holder, const Listener& listener) {
  for (int polls = 0; flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++polls) {
    if (polls == 10) listener.note(fmt::format("waiting for {}", holder));
    if (listener.cancelled()) throw Cancelled();
    std::this_thread::sleep_until(after(kPollSeconds));
  }
  return file;
}

}  // namespace Accept
