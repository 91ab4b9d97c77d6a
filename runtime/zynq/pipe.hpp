// What lies between the two descriptors of pipe(). One thread holds both, so a call that must wait is a
// deadlock.
#pragma once

#include <csignal>
#include <cstdlib>

#include "zynq/zynq.hpp"

namespace Accept::zynq {

class Pipe {
 public:
  static Pipe* make() { return static_cast<Pipe*>(std::calloc(1, sizeof(Pipe))); }

  void close_one_end() {
    if (is_half_closed_) return std::free(this);
    is_half_closed_ = true;
  }

  int read(char* bytes, std::size_t size, bool may_wait) {
    if (size > 0 && read_ == written_ && !is_half_closed_) {
      if (may_wait) crash("deadlock: the only thread reads from an empty pipe");
      return failure(EAGAIN);
    }
    std::size_t count = 0;
    while (count < size && read_ != written_) bytes[count++] = ring_[read_++ % kCapacity];
    return static_cast<int>(count);
  }

  int write(const char* bytes, std::size_t size, bool may_wait) {
    if (is_half_closed_) return std::raise(SIGPIPE), failure(EPIPE);
    const std::size_t room = kCapacity - (written_ - read_);
    if (size > room) {
      if (may_wait) crash("deadlock: the only thread writes to a full pipe");
      if (room == 0 || size <= kLargestAtomicWrite) return failure(EAGAIN);
      size = room;
    }
    for (std::size_t i = 0; i < size; ++i) ring_[written_++ % kCapacity] = bytes[i];
    return static_cast<int>(size);
  }

 private:
  static constexpr std::size_t kCapacity = 64 << 10, kLargestAtomicWrite = 4096;  // As on Linux.
  bool is_half_closed_;
  std::size_t read_, written_;
  char ring_[kCapacity];
};

}  // namespace Accept::zynq
