// Preloaded into OpenOCD 0.12, whose remote_bitbang adapter gives up when its socket is full, as a bitstream
// makes it. This waits instead.
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t write(int fd, const void* bytes, size_t size) {
  ssize_t written = 0;
  while ((written = syscall(SYS_write, fd, bytes, size)) < 0 && errno == EAGAIN)
    poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
  return written;
}
