// The calls that take a file descriptor. Those that newlib does not need are weak, because a program may use
// their names for its own functions. For the same reason, none calls another by its public name.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "zynq/files.hpp"
#include "zynq/host_files.hpp"
#include "zynq/pipe.hpp"

using namespace Accept::zynq;

namespace {

// What open() makes and dup() shares.
struct OpenFile {
  enum Kind { kConsole, kNull, kPipe, kHostInput, kHostError, kInRam, kOnHost } kind;
  unsigned descriptor_count;
  int flags;
  std::size_t position;
  files::Node* node;
  host::File on_host;
  Pipe* pipe = nullptr;
};

constexpr int kMostFiles = 256;
OpenFile open_files[kMostFiles];
OpenFile* descriptors[kMostFiles];
files::Node standard_input;

OpenFile* file_of(int fd) {
  if (fd >= 0 && fd < kMostFiles && descriptors[fd]) return descriptors[fd];
  errno = EBADF;
  return nullptr;
}

int free_descriptor(int least) {
  for (int fd = least; fd < kMostFiles; ++fd) {
    if (!descriptors[fd]) return fd;
  }
  return failure(EMFILE);
}

int attach(int fd, OpenFile& file) {
  descriptors[fd] = &file;
  ++file.descriptor_count;
  return fd;
}

OpenFile& unused_file() {
  OpenFile* file = open_files;
  while (file->descriptor_count > 0) ++file;
  return *file;
}

int duplicate(int fd, int least) {
  OpenFile* const file = file_of(fd);
  const int copy = file ? free_descriptor(least) : -1;
  return copy < 0 ? -1 : attach(copy, *file);
}

files::Node* open_in_ram(const char* typed, int flags) {
  const files::Location path(typed);
  files::Node* node = files::find(path.c_str());
  if ((flags & O_CREAT) && (!node || (flags & O_EXCL))) node = files::create(path.c_str(), false);
  if (!node) return nullptr;
  if ((flags & O_ACCMODE) != O_RDONLY) {
    if (node->is_folder) return failure(EISDIR), nullptr;
    if (flags & O_TRUNC) files::resize(*node, 0);
  }
  ++node->open_count;
  return node;
}

int describe(const OpenFile& file, struct stat* status) {
  if (file.kind == OpenFile::kOnHost) return file.on_host.describe(status);
  if (file.kind == OpenFile::kHostInput) return host::describe_input(status);
  if (file.kind == OpenFile::kInRam) return files::describe(*file.node, status);
  *status = {};
  status->st_mode = file.kind == OpenFile::kPipe ? S_IFIFO : S_IFCHR;
  return 0;
}

int resize(int fd, off_t size) {
  OpenFile* const file = file_of(fd);
  if (!file) return -1;
  if (size < 0 || file->kind < OpenFile::kInRam || (file->flags & O_ACCMODE) == O_RDONLY)
    return failure(EINVAL);
  if (file->kind == OpenFile::kOnHost) return file->on_host.truncate(size);
  return files::resize(*file->node, size) ? 0 : -1;
}

int read_at(OpenFile& file, std::size_t position, void* buffer, std::size_t size) {
  if ((file.flags & O_ACCMODE) == O_WRONLY) return failure(EBADF);
  if (file.kind == OpenFile::kOnHost) return file.on_host.read(position, static_cast<char*>(buffer), size);
  if (file.kind == OpenFile::kHostInput)
    return host::read_input_at(position, static_cast<char*>(buffer), size);
  if (file.kind == OpenFile::kPipe)
    return file.pipe->read(static_cast<char*>(buffer), size, !(file.flags & O_NONBLOCK));
  if (file.kind != OpenFile::kInRam) return 0;
  if (file.node->is_folder) return failure(EISDIR);
  if (position >= file.node->size) return 0;
  if (size > file.node->size - position) size = file.node->size - position;
  std::memcpy(buffer, file.node->data + position, size);
  return static_cast<int>(size);
}

int write_at(OpenFile& file, std::size_t position, const void* buffer, std::size_t size) {
  if ((file.flags & O_ACCMODE) == O_RDONLY) return failure(EBADF);
  const auto* const bytes = static_cast<const char*>(buffer);
  if (file.kind == OpenFile::kPipe) return file.pipe->write(bytes, size, !(file.flags & O_NONBLOCK));
  if (file.kind == OpenFile::kConsole) print(bytes, size);
  if (file.kind == OpenFile::kHostError) host::write_error(bytes, size);
  if (file.kind == OpenFile::kOnHost) file.on_host.write(position, bytes, size);
  if (file.kind == OpenFile::kInRam && size > 0 && !files::write(*file.node, position, bytes, size))
    return -1;
  return static_cast<int>(size);
}

}  // namespace

void Accept::zynq::open_standard_streams() {
  standard_input.data = at<char>(run().standard_input.data);
  standard_input.size = run().standard_input.size;
  standard_input.open_count = 2;  // It is never freed.
  open_files[0] = {OpenFile::kInRam, 0, O_RDONLY, 0, &standard_input, {}};
  if (host::serves_files() && standard_input.size == 0) open_files[0].kind = OpenFile::kHostInput;
  open_files[1] = {OpenFile::kConsole, 0, O_WRONLY, 0, nullptr, {}};
  open_files[2] = {
      host::serves_files() ? OpenFile::kHostError : OpenFile::kConsole, 0, O_WRONLY, 0, nullptr, {}};
  attach(STDIN_FILENO, open_files[0]);
  attach(STDOUT_FILENO, open_files[1]);
  attach(STDERR_FILENO, open_files[2]);
}

extern "C" {

int _open(const char* path, int flags, int mode) {
  constexpr const char* kStreams[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
  for (int stream = 0; stream < 3; ++stream) {
    if (std::strcmp(path, kStreams[stream]) == 0) return duplicate(stream, 0);
  }
  const int fd = free_descriptor(0);
  if (fd < 0) return -1;
  OpenFile* const file = &unused_file();
  *file = {OpenFile::kNull, 0, flags, 0, nullptr, {}};
  if (std::strcmp(path, "/dev/null") == 0) return attach(fd, *file);
  if (host::serves_files()) {
    file->kind = OpenFile::kOnHost;
    return file->on_host.open(path, flags, mode) < 0 ? -1 : attach(fd, *file);
  }
  file->kind = OpenFile::kInRam;
  file->node = open_in_ram(path, flags);
  return file->node ? attach(fd, *file) : -1;
}

int _close(int fd) {
  OpenFile* const file = file_of(fd);
  if (!file) return -1;
  descriptors[fd] = nullptr;
  if (--file->descriptor_count > 0) return 0;
  if (file->kind == OpenFile::kOnHost) file->on_host.close();
  if (file->kind == OpenFile::kPipe) file->pipe->close_one_end();
  if (file->kind == OpenFile::kInRam) {
    --file->node->open_count;
    files::release(*file->node);
  }
  return 0;
}

int _read(int fd, void* buffer, std::size_t size) {
  OpenFile* const file = file_of(fd);
  if (file && file->kind == OpenFile::kHostInput) return host::read_input(static_cast<char*>(buffer), size);
  const int count = file ? read_at(*file, file->position, buffer, size) : -1;
  if (count > 0) file->position += count;
  return count;
}

int _write(int fd, const void* buffer, std::size_t size) {
  OpenFile* const file = file_of(fd);
  if (!file) return -1;
  // The host finds the end itself.
  if (file->kind == OpenFile::kInRam && (file->flags & O_APPEND)) file->position = file->node->size;
  const int count = write_at(*file, file->position, buffer, size);
  if (count > 0) file->position += count;
  return count;
}

off_t _lseek(int fd, off_t offset, int origin) {
  OpenFile* const file = file_of(fd);
  if (!file) return -1;
  if (file->kind == OpenFile::kHostInput) return host::seek_input(offset, origin);
  if (file->kind < OpenFile::kInRam) return file->kind == OpenFile::kNull ? 0 : failure(ESPIPE);
  struct stat status {};
  if (origin == SEEK_END && describe(*file, &status) < 0) return -1;
  const std::size_t base = origin == SEEK_CUR ? file->position : status.st_size;
  const auto position = static_cast<off_t>(base + offset);
  if (position < 0) return failure(EINVAL);
  file->position = position;
  return position;
}

int _fstat(int fd, struct stat* status) {
  const OpenFile* const file = file_of(fd);
  return file ? describe(*file, status) : -1;
}

// As on the host, where the console is a file: programs then leave out colours and prompts on both.
int _isatty(int) {
  errno = ENOTTY;
  return 0;
}

FILE* __real_fopen(const char* path, const char* mode);

// newlib starts "a+" at the end of the file, and the host at its start.
__attribute__((weak)) FILE* __wrap_fopen(const char* path, const char* mode) {
  FILE* const file = __real_fopen(path, mode);
  if (file && mode[0] == 'a' && std::strchr(mode, '+')) std::rewind(file);
  return file;
}

__attribute__((weak)) int dup(int fd) { return duplicate(fd, 0); }

__attribute__((weak)) int dup2(int fd, int copy) {
  OpenFile* const file = file_of(fd);
  if (!file || copy < 0 || copy >= kMostFiles) return failure(EBADF);
  if (copy == fd) return copy;
  if (descriptors[copy]) _close(copy);
  return attach(copy, *file);
}

__attribute__((weak)) int pipe(int ends[2]) {
  const int reader = free_descriptor(0), writer = free_descriptor(reader + 1);
  Pipe* const shared = writer < 0 ? nullptr : Pipe::make();
  if (!shared) return -1;
  ends[0] = attach(reader, unused_file() = {OpenFile::kPipe, 0, O_RDONLY, 0, nullptr, {}, shared});
  ends[1] = attach(writer, unused_file() = {OpenFile::kPipe, 0, O_WRONLY, 0, nullptr, {}, shared});
  return 0;
}

// No other process runs on the board, so nothing is inherited, and a lock on a file in RAM is granted.
__attribute__((weak)) int fcntl(int fd, int command, ...) {
  OpenFile* const file = file_of(fd);
  if (!file) return -1;
  if (command == F_GETFL) return file->flags & (O_ACCMODE | O_APPEND | O_NONBLOCK);
  // Other tests use the host's files, and such a lock would not keep them out.
  const bool is_about_locks = command == F_GETLK || command == F_SETLK || command == F_SETLKW;
  if (is_about_locks && file->kind == OpenFile::kOnHost) return failure(ENOLCK);
  if (command == F_GETFD || command == F_SETFD || command == F_SETLK || command == F_SETLKW) return 0;
  std::va_list arguments;
  va_start(arguments, command);
  const int argument = va_arg(arguments, int);
  va_end(arguments);
  if ((command == F_DUPFD || command == F_DUPFD_CLOEXEC) && argument >= 0) return duplicate(fd, argument);
  if (command == F_SETFL && !((argument ^ file->flags) & O_APPEND)) {
    file->flags = (file->flags & ~O_NONBLOCK) | (argument & O_NONBLOCK);
    return 0;
  }
  if (command != F_GETLK) return failure(EINVAL);
  at<struct flock>(argument)->l_type = F_UNLCK;
  return 0;
}

__attribute__((weak)) ssize_t pread(int fd, void* buffer, std::size_t size, off_t position) {
  OpenFile* const file = file_of(fd);
  return !file ? -1 : position < 0 ? failure(EINVAL) : read_at(*file, position, buffer, size);
}

__attribute__((weak)) ssize_t pwrite(int fd, const void* buffer, std::size_t size, off_t position) {
  OpenFile* const file = file_of(fd);
  return !file ? -1 : position < 0 ? failure(EINVAL) : write_at(*file, position, buffer, size);
}

__attribute__((weak)) int fsync(int) { return 0; }

__attribute__((weak)) int fchmod(int fd, mode_t mode) {
  const OpenFile* const file = file_of(fd);
  return !file ? -1 : file->kind == OpenFile::kOnHost ? file->on_host.set_mode(mode) : 0;
}

__attribute__((weak)) int ftruncate(int fd, off_t size) { return resize(fd, size); }

__attribute__((weak)) int truncate(const char* path, off_t size) {
  const int fd = _open(path, O_WRONLY, 0);
  if (fd < 0) return -1;
  const int result = resize(fd, size);
  _close(fd);
  return result;
}

__attribute__((weak)) long sysconf(int name) {
  if (name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF) return 1;
  return name == _SC_PAGESIZE ? 4096 : name == _SC_CLK_TCK ? CLOCKS_PER_SEC : failure(EINVAL);
}
}
