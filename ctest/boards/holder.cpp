#include "boards/holder.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <future>
#include <list>

#include "boards/pool.hpp"
#include "boards/remote.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace Accept {
namespace {

std::string holder_name(const fs::path& boards_file) {
  return fmt::format("accept-holder-{}-{}", getppid(), hash_of(find_boards_file(boards_file).native()));
}

// Anyone can connect to an abstract socket, or listen on one.
Fd only_our_own(Fd socket) {
  return socket && peer_of(socket.get()).uid == geteuid() ? std::move(socket) : Fd();
}

// Returns the connection that asked it to stop.
Fd hold(const std::vector<BoardConfig>& boards, int ctest, int jobs, int stop) {
  Pool pool(boards);
  std::list<std::future<void>> clients;
  for (;;) {
    const int ready = wait_for_input({ctest, jobs, stop}, Deadline::max());
    if (ready == ctest) _exit(0);  // The guards end what we started.
    Fd client = only_our_own(accept_from(ready));
    if (!client) continue;
    if (ready == stop) return client;
    clients.remove_if(
        [](const auto& done) { return done.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
    clients.push_back(
        std::async(std::launch::async, [&pool, socket = std::make_shared<Fd>(std::move(client))] {
          const Fd closed_at_the_end = std::move(*socket);
          serve_jobs(closed_at_the_end.get(), pool);
        }));
  }
}

}  // namespace

void start_holder(const fs::path& boards_file) {
  const std::vector<BoardConfig> boards = load_boards(boards_file);
  const Fd ctest = watch_process(getppid());
  if (reader_is_gone(STDOUT_FILENO)) return;  // CTest was killed already, and our parent is someone else.
  const Fd jobs = listen_as(holder_name(boards_file)), stop = listen_as(holder_name(boards_file) + "-stop");
  if (!jobs || !stop) return;
  Pipe detached;  // Until then, whatever ends our process group would end the holder.
  if (checked(fork(), "start the holder") > 0) {
    detached.write = {};
    read_some(detached.read.get());
    return;
  }

  // CTest waits for a test's pipes to close.
  setsid();
  detached.write = {};
  const Fd nothing = open_file("/dev/null", O_RDWR);
  for (int fd = 0; fd < 256; ++fd) {
    if (fd < 3) dup2(nothing.get(), fd);
    if (fd >= 3 && !(fcntl(fd, F_GETFD) & FD_CLOEXEC)) close(fd);
  }
  const Fd asker = hold(boards, ctest.get(), jobs.get(), stop.get());
  _exit(0);
}

void stop_holder(const fs::path& boards_file) {
  const Fd holder = only_our_own(connect_to(holder_name(boards_file) + "-stop"));
  if (holder && wait_for_input({holder.get()}, after(60)) < 0) fail("the boards' holder did not end");
}

std::unique_ptr<Rig> open_rig(const fs::path& boards_file) {
  if (Fd holder = only_our_own(connect_to(holder_name(boards_file)))) return open_remote(std::move(holder));
  return std::make_unique<Pool>(load_boards(boards_file));
}

}  // namespace Accept
