// Preloaded, this lets libserialport open a pty: it asks sysfs about every port, and reads the modem lines.
#undef _FORTIFY_SOURCE
#undef _FILE_OFFSET_BITS
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// Any link will do, as long as it does not mention USB.
static const char* redirect(const char* path) {
  static const char kPty[] = "/sys/class/tty/pts/";
  return strncmp(path, kPty, sizeof kPty - 1) == 0 ? "/proc/self" : path;
}

ssize_t readlink(const char* path, char* target, size_t size) {
  return readlinkat(AT_FDCWD, redirect(path), target, size);
}

int lstat(const char* path, struct stat* status) {
  return fstatat(AT_FDCWD, redirect(path), status, AT_SYMLINK_NOFOLLOW);
}

int lstat64(const char* path, struct stat64* status) {
  return fstatat64(AT_FDCWD, redirect(path), status, AT_SYMLINK_NOFOLLOW);
}

// What a library built before glibc 2.33 calls.
int __lxstat(int version, const char* path, struct stat* status) {
  (void)version;
  return lstat(path, status);
}

int ioctl(int fd, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  int* const argument = va_arg(arguments, int*);
  va_end(arguments);
  const int result = (int)syscall(SYS_ioctl, fd, request, argument);
  const int is_modem = request == TIOCMGET || request == TIOCMBIS || request == TIOCMBIC;
  if (result == 0 || !is_modem || errno != ENOTTY || !isatty(fd)) return result;
  if (request == TIOCMGET) *argument = 0;
  return 0;
}
