#include "support/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "support/error.hpp"

namespace Accept {
namespace {

Fd abstract_socket(std::string_view name, int (*attach)(int, const sockaddr*, socklen_t)) {
  Fd fd(checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "make a socket"));
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const std::size_t size = name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  if (attach(fd.get(), reinterpret_cast<sockaddr*>(&address), offsetof(sockaddr_un, sun_path) + 1 + size) !=
      0) {
    return {};
  }
  fcntl(fd.get(), F_SETFL, 0);
  return fd;
}

}  // namespace

Fd::~Fd() {
  if (fd_ >= 0) close(fd_);
}

Pipe::Pipe() {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), "make a pipe");
  read = Fd(ends[0]);
  write = Fd(ends[1]);
}

SocketPair::SocketPair() {
  int ends[2];
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "make a socket");
  ours = Fd(ends[0]);
  theirs = Fd(ends[1]);
}

Fd memory_file(std::string_view bytes) {
  Fd fd(checked(memfd_create("accept", MFD_CLOEXEC), "make a file in memory"));
  if (!write_all(fd.get(), bytes)) checked(-1, "fill a file in memory");
  lseek(fd.get(), 0, SEEK_SET);
  return fd;
}

int wait_for_input(std::initializer_list<int> fds, Deadline deadline) {
  std::vector<pollfd> polled;
  for (const int fd : fds) polled.push_back({fd, POLLIN, 0});
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    poll(polled.data(), polled.size(), static_cast<int>(std::clamp<decltype(+left)>(left, 0, 60'000)));
    for (const pollfd& entry : polled) {
      if (entry.revents) return entry.fd;
    }
  } while (!is_past(deadline));
  return -1;
}

std::string read_some(int fd) {
  char bytes[1 << 16];
  return {bytes,
          static_cast<std::size_t>(std::max<ssize_t>(TEMP_FAILURE_RETRY(read(fd, bytes, sizeof bytes)), 0))};
}

std::string read_all(int fd) {
  struct stat file {};
  fstat(fd, &file);
  lseek(fd, 0, SEEK_SET);
  std::string bytes(file.st_size + 1, '\0');
  std::size_t size = 0;
  while (const ssize_t got =
             checked(TEMP_FAILURE_RETRY(read(fd, &bytes[size], bytes.size() - size)), "read")) {
    size += got;
    if (size == bytes.size()) bytes.resize(size * 2 + 4096);
  }
  bytes.resize(size);
  return bytes;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

void write_or_fail(int fd, std::string_view bytes, std::string_view what) {
  if (!write_all(fd, bytes)) fail("cannot write {}: {}", what, std::strerror(errno));
}

void close_or_fail(Fd file, std::string_view what) {
  if (close(file.release()) != 0) fail("cannot write {}: {}", what, std::strerror(errno));
}

bool reader_is_gone(int fd) {
  pollfd entry{fd, 0, 0};
  return poll(&entry, 1, 0) > 0 && (entry.revents & (POLLERR | POLLHUP));
}

Fd listen_as(std::string_view name) {
  Fd fd = abstract_socket(name, bind);
  if (fd) checked(listen(fd.get(), SOMAXCONN), "listen on a socket");
  return fd;
}

Fd connect_to(std::string_view name) { return abstract_socket(name, connect); }

Fd accept_from(int listener) { return Fd(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC)); }

Peer peer_of(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  checked(getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size), "identify a socket's peer");
  return {peer.pid, peer.uid};
}

}  // namespace Accept
