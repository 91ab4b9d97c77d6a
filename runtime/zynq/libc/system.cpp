// Small POSIX functions that newlib declares and lacks.
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "zynq/libc/with_errno.hpp"

namespace {

constexpr utsname kSystem{"Accept", "zynq", "1", "bare metal", "armv7l"};
char current_folder[] = ".";

// Keeps the slash that is the root.
void drop_final_slashes(char* path) {
  for (size_t size = strlen(path); size > 1 && path[size - 1] == '/';) path[--size] = '\0';
}

time_t floor_of(time_t dividend, int divisor) { return dividend / divisor - (dividend % divisor < 0); }

// Every file belongs to user and group 0, and stays so. -1 asks for no change.
int keep_owner(uid_t user, gid_t group) {
  const bool is_kept =
      (user == 0 || user == static_cast<uid_t>(-1)) && (group == 0 || group == static_cast<gid_t>(-1));
  return Accept::zynq::with_errno(is_kept ? 0 : EPERM);
}

}  // namespace

extern "C" {

[[gnu::weak]] int uname(utsname* name) {
  *name = kSystem;
  return 0;
}

[[gnu::weak]] int gethostname(char* name, size_t size) {
  return Accept::zynq::with_errno(strlcpy(name, kSystem.nodename, size) < size ? 0 : ENAMETOOLONG);
}

[[gnu::weak]] int getpagesize() { return sysconf(_SC_PAGESIZE); }

// The program has no parent, and like root it meets no permissions.
[[gnu::weak]] pid_t getppid() { return 0; }
[[gnu::weak]] uid_t getuid() { return 0; }
[[gnu::weak]] uid_t geteuid() { return 0; }
[[gnu::weak]] gid_t getgid() { return 0; }
[[gnu::weak]] gid_t getegid() { return 0; }

[[gnu::weak]] int chown(const char* path, uid_t user, gid_t group) {
  struct stat status {};
  return stat(path, &status) < 0 ? -1 : keep_owner(user, group);
}

[[gnu::weak]] int fchown(int fd, uid_t user, gid_t group) {
  struct stat status {};
  return fstat(fd, &status) < 0 ? -1 : keep_owner(user, group);
}

// The only thread can always have a stream.
[[gnu::weak]] void flockfile(FILE*) {}
[[gnu::weak]] int ftrylockfile(FILE*) { return 0; }
[[gnu::weak]] void funlockfile(FILE*) {}

[[gnu::weak]] char* basename(char* path) {
  if (!path || !*path) return current_folder;
  drop_final_slashes(path);
  char* const slash = strrchr(path, '/');
  return slash && slash[1] ? slash + 1 : path;
}

[[gnu::weak]] char* dirname(char* path) {
  if (path) drop_final_slashes(path);
  char* const slash = path ? strrchr(path, '/') : nullptr;
  if (!slash) return current_folder;
  slash[1] = '\0';
  drop_final_slashes(path);
  return path;
}

[[gnu::weak]] time_t timegm(tm* date) {
  // Years begin in March here, so that a leap day is a year's last.
  constexpr int kDaysBefore1970 = 719'468;
  const time_t months = (time_t{date->tm_year} + 1900) * 12 + date->tm_mon - 2;
  const time_t year = floor_of(months, 12), month = months - year * 12;
  const time_t days = year * 365 + floor_of(year, 4) - floor_of(year, 100) + floor_of(year, 400) +
                      (153 * month + 2) / 5 + date->tm_mday - 1 - kDaysBefore1970;
  const time_t time = ((days * 24 + date->tm_hour) * 60 + date->tm_min) * 60 + date->tm_sec;
  return gmtime_r(&time, date) ? time : -1;
}
}
