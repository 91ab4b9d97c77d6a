// File descriptors: pipes, sockets and waiting on them. None is inherited by a child unless it is handed
// over.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "support/time.hpp"

namespace Accept {

class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

struct Pipe {
  Pipe();
  Fd read, write;
};

struct SocketPair {
  SocketPair();
  Fd ours, theirs;
};

// A file in memory that holds these bytes, positioned at its start.
Fd memory_file(std::string_view bytes = {});

// The first of `fds` that has input or has ended, or -1 at the deadline. Negative ones are passed over.
int wait_for_input(std::initializer_list<int> fds, Deadline deadline);

// One read. Empty means the end.
std::string read_some(int fd);

// Everything from the start of a file, or to the end of a pipe.
std::string read_all(int fd);

// False if the reader has gone or the disk is full.
bool write_all(int fd, std::string_view bytes);

// The same, failing with "cannot write <what>" and the reason.
void write_or_fail(int fd, std::string_view bytes, std::string_view what);

// On NFS, closing a file is what tells of a full disk.
void close_or_fail(Fd file, std::string_view what);

// Whether nothing reads the other end of this pipe or socket any more.
bool reader_is_gone(int fd);

// Sockets in Linux's abstract namespace: they leave no file, and a name is free the moment its owner dies.
// Each returns no descriptor if the name is taken, or if nothing listens.
Fd listen_as(std::string_view name);
Fd connect_to(std::string_view name);
Fd accept_from(int listener);

struct Peer {
  int pid;
  unsigned uid;
};
Peer peer_of(int socket);

}  // namespace Accept
