// The calls that take a path. Each asks the host, or else uses the file system in RAM, which has neither
// links, modes nor times. syscalls.cpp says why most are weak.
#include <sys/stat.h>
#include <sys/syslimits.h>
#include <unistd.h>
#include <utime.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "zynq/files.hpp"
#include "zynq/host_files.hpp"

using namespace Accept::zynq;
using files::Location;
using files::Node;
using host::Operation;

namespace {

constexpr std::size_t kLongestPath = 4096;

Node* find_in_ram(const char* path) { return files::find(Location(path).c_str()); }

int describe(const char* path, bool follow_link, struct stat* status) {
  if (std::strcmp(path, "/dev/null") == 0) {
    *status = {};
    status->st_mode = S_IFCHR | 0666;
    return 0;
  }
  if (host::serves_files()) return host::describe(path, follow_link, status);
  const Node* const node = find_in_ram(path);
  return node ? files::describe(*node, status) : -1;
}

// For a call that has no effect in RAM.
int ask_or_find(host::Request request, const char* path) {
  return host::serves_files() ? host::ask(request, path) : find_in_ram(path) ? 0 : -1;
}

int make_folder(const char* path, mode_t mode) {
  if (host::serves_files()) return host::ask({Operation::kMakeFolder, 0, mode}, path);
  return files::create(Location(path).c_str(), true) ? 0 : -1;
}

int remove_path(const char* path, bool is_folder) {
  if (host::serves_files())
    return host::ask({is_folder ? Operation::kRemoveFolder : Operation::kRemoveFile}, path);
  Node* const node = find_in_ram(path);
  if (node && node->is_folder != is_folder) return failure(is_folder ? ENOTDIR : EISDIR);
  return node && files::remove(*node) ? 0 : -1;
}

// Without a buffer, it allocates one.
char* resolve(const char* path, char* buffer, std::size_t size, int too_long) {
  char name[kLongestPath + 1]{};
  if (host::serves_files()) {
    host::Answer answer{name, kLongestPath};
    if (host::ask({Operation::kResolve}, path, &answer) < 0) return nullptr;
  } else {
    const Node* const node = find_in_ram(path);
    if (!node) return nullptr;
    files::write_absolute_path(*node, name);
  }
  const std::size_t needed = std::strlen(name) + 1;
  if (buffer && size < needed) return failure(too_long), nullptr;
  if (!buffer) buffer = static_cast<char*>(std::malloc(size > needed ? size : needed));
  return buffer ? std::strcpy(buffer, name) : nullptr;
}

}  // namespace

extern "C" {

int _stat(const char* path, struct stat* status) { return describe(path, true, status); }

// newlib's remove() has only this, also for a folder.
int _unlink(const char* path) {
  return remove_path(path, false) == 0 ? 0 : errno == EISDIR ? remove_path(path, true) : -1;
}

// newlib's own is a link and an unlink, which cannot replace a file.
int _rename_r(_reent*, const char* from, const char* to) {
  if (!host::serves_files()) {
    Node* const node = find_in_ram(from);
    return node && files::move(*node, Location(to).c_str()) ? 0 : -1;
  }
  const std::size_t first = std::strlen(from) + 1, second = std::strlen(to);
  char both[kLongestPath];
  if (first + second >= sizeof both) return failure(ENAMETOOLONG);
  std::strcpy(both, from);
  std::strcpy(both + first, to);
  return host::ask({Operation::kRename}, Accept::wire::Bytes{both, first + second});
}

char* __real_mkdtemp(char* pattern);

// The real one is the program's own, or else newlib's, which says that it is not implemented.
__attribute__((weak)) char* __wrap_mkdtemp(char* pattern) {
  constexpr std::size_t kLetters = 6;
  const std::size_t size = std::strlen(pattern);
  if (size < kLetters || std::strcmp(pattern + size - kLetters, "XXXXXX") != 0)
    return failure(EINVAL), nullptr;
  if (char* const made = __real_mkdtemp(pattern); made || errno != ENOSYS) return made;
  for (unsigned number = 0;; ++number) {
    for (std::size_t i = 0; i < kLetters; ++i)
      pattern[size - 1 - i] = static_cast<char>('a' + (number >> 4 * i & 15));
    if (make_folder(pattern, 0700) == 0) return pattern;
    if (errno != EEXIST) return nullptr;
  }
}

__attribute__((weak)) int lstat(const char* path, struct stat* status) {
  return describe(path, false, status);
}

__attribute__((weak)) int unlink(const char* path) { return remove_path(path, false); }

__attribute__((weak)) int rmdir(const char* path) { return remove_path(path, true); }

__attribute__((weak)) int mkdir(const char* path, mode_t mode) { return make_folder(path, mode); }

__attribute__((weak)) int access(const char* path, int mode) {
  return ask_or_find({Operation::kAccess, 0, static_cast<std::uint32_t>(mode)}, path);
}

__attribute__((weak)) int chmod(const char* path, mode_t mode) {
  return ask_or_find({Operation::kSetMode, 0, mode}, path);
}

__attribute__((weak)) int utime(const char* path, const utimbuf* times) {
  const auto now = static_cast<time_t>(run().epoch_seconds);
  return ask_or_find({Operation::kSetTimes, 0, static_cast<std::uint32_t>(times ? times->actime : now),
                      static_cast<std::uint32_t>(times ? times->modtime : now)},
                     path);
}

__attribute__((weak)) ssize_t readlink(const char* path, char* buffer, std::size_t size) {
  if (!host::serves_files()) return find_in_ram(path) ? failure(EINVAL) : -1;
  host::Answer answer{buffer, size};
  return host::ask({Operation::kReadLink}, path, &answer) < 0 ? -1 : static_cast<ssize_t>(answer.size);
}

__attribute__((weak)) int chdir(const char* path) {
  if (host::serves_files()) return host::ask({Operation::kChangeFolder}, path);
  const Node* const node = find_in_ram(path);
  if (!node || !node->is_folder) return node ? failure(ENOTDIR) : -1;
  files::change_folder(*node);
  return 0;
}

__attribute__((weak)) char* getcwd(char* buffer, std::size_t size) {
  return resolve(".", buffer, size, ERANGE);
}

__attribute__((weak)) char* realpath(const char* path, char* buffer) {
  return resolve(path, buffer, buffer ? PATH_MAX : 0, ENAMETOOLONG);
}
}
