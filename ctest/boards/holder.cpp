#include "boards/holder.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <list>

#include "boards/pool.hpp"
#include "boards/remote.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace Accept {
namespace {

std::string holder_name(const fs::path& boards_file, int owner) {
  return fmt::format("accept-holder-{}-{}", owner, hash_of(find_boards_file(boards_file).native()));
}

// Anyone can connect to an abstract socket, or listen on one.
Fd only_our_own(Fd socket) {
  return socket && peer_of(socket.get()).uid == geteuid() ? std::move(socket) : Fd();
}

// Returns the connection that asked it to stop.
Fd hold(const std::vector<BoardConfig>& boards, int owner, int jobs, int stop) {
  Pool pool(boards);
  std::list<std::future<void>> clients;
  for (;;) {
    const int ready = wait_for_input({owner, jobs, stop}, Deadline::max());
    if (ready == owner) _exit(0);  // The guards end what we started.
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

Fd connect_to_holder(const fs::path& boards_file, int owner) {
  return only_our_own(connect_to(holder_name(boards_file, owner)));
}

class HeldRig : public Rig {
 public:
  HeldRig(fs::path boards_file, int owner) : boards_file_(std::move(boards_file)), owner_(owner) {}

  Capture run(const Job& job, const Listener& listener) override {
    try {
      Fd holder = connect_to_holder(boards_file_, owner_);
      if (!holder) {
        start_holder(boards_file_, owner_);
        holder = connect_to_holder(boards_file_, owner_);
      }
      if (holder) return open_remote(std::move(holder))->run(job, listener);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception&) {
      // The holder was being released. Any other trouble comes again below.
    }
    return Pool(load_boards(boards_file_)).run(job, listener);
  }

 private:
  fs::path boards_file_;
  int owner_;
};

}  // namespace

void start_holder(const fs::path& boards_file, int owner) {
  const std::vector<BoardConfig> boards = load_boards(boards_file);
  const Fd owner_end = watch_process(owner);
  if (reader_is_gone(STDOUT_FILENO)) return;  // CTest was killed already, and our parent is someone else.
  const std::string name = holder_name(boards_file, owner);
  const Fd jobs = listen_as(name), stop = jobs ? listen_as(name + "-stop") : Fd();
  if (!stop) return;
  if (const int child = checked(fork(), "start the holder"); child > 0) {
    TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
    return;
  }

  // At a time-out CTest kills all that descends from a test. It also waits for a test's pipes to close.
  setsid();
  if (fork() != 0) _exit(0);
  std::error_code unreadable;  // A test's own folder may soon be removed.
  fs::current_path(fmt::format("/proc/{}/cwd", owner), unreadable);
  const Fd nothing = open_file("/dev/null", O_RDWR);
  for (int fd = 0; fd < 256; ++fd) {
    if (fd < 3) dup2(nothing.get(), fd);
    if (fd >= 3 && !(fcntl(fd, F_GETFD) & FD_CLOEXEC)) close(fd);
  }
  const Fd asker = hold(boards, owner_end.get(), jobs.get(), stop.get());
  _exit(0);
}

void stop_holder(const fs::path& boards_file) {
  const Fd holder = only_our_own(connect_to(holder_name(boards_file, getppid()) + "-stop"));
  if (holder && wait_for_input({holder.get()}, after(60)) < 0) fail("the boards' holder did not end");
}

std::unique_ptr<Rig> open_rig(const fs::path& boards_file) {
  if (Fd holder = connect_to_holder(boards_file, getppid())) return open_remote(std::move(holder));
  return std::make_unique<Pool>(load_boards(boards_file));
}

std::unique_ptr<Rig> open_held_rig(const fs::path& boards_file, int owner) {
  return std::make_unique<HeldRig>(boards_file, owner);
}

}  // namespace Accept
