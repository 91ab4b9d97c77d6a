// newlib's system calls for files and folders, over the console and the file system in RAM.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "zynq/files.hpp"
#include "zynq/write_modes.hpp"
#include "zynq/zynq.hpp"

namespace files = Accept::zynq::files;
using Accept::wire::WriteMode;
using files::Event;
using files::Node;

// Holds the names that the folder had when it was opened, so that the program may remove entries meanwhile.
struct accept_folder {
  dirent* entries;
  std::size_t count;
  std::size_t position;
};

namespace {

struct OpenFile {
  Node* node;
  std::size_t position;
  int flags;
};

struct Stream {
  const char* path;
  int fd;
};

constexpr int kNull = 3;
constexpr Stream kStreams[] = {
    {"/dev/stdin", 0}, {"/dev/stdout", 1}, {"/dev/stderr", 2}, {"/dev/null", kNull}};

constexpr int kFirstFile = 4, kMostFiles = 256;
OpenFile open_files[kMostFiles];
Node standard_input;

int failure(int code) {
  errno = code;
  return -1;
}

bool is_console(int fd) { return fd == STDOUT_FILENO || fd == STDERR_FILENO; }

OpenFile* file_of(int fd) {
  if (fd == STDIN_FILENO && standard_input.open_count == 0) {
    const Accept::block::File& given = Accept::zynq::run().standard_input;
    standard_input.data = Accept::zynq::at<char>(given.data);
    standard_input.size = given.size;
    standard_input.open_count = 1;
    open_files[fd] = {&standard_input, 0, O_RDONLY};
  }
  return fd >= 0 && fd < kMostFiles && open_files[fd].node ? &open_files[fd] : nullptr;
}

Node* look_for(const char* path) {
  Node* const node = files::find(path);
  if (!node) remember(Event::kMissed, path);
  return node;
}

Node* create_file(const char* path, int flags) {
  const Accept::zynq::Uninterrupted whole;
  Node* const node = files::create(path, false);
  if (!node) return nullptr;
  node->mode = files::mode_of_new_file(path, flags);
  node->was_opened = true;
  if (node->mode != WriteMode::kReplace) remember(Event::kMissed, path);
  return node;
}

int describe(const Node& node, struct stat* status) {
  *status = {};
  status->st_mode = node.is_folder ? S_IFDIR | 0755 : S_IFREG | 0644;
  status->st_size = static_cast<off_t>(node.size);
  status->st_ino = static_cast<ino_t>(Accept::zynq::address_of(&node) / sizeof node);
  status->st_mtime = static_cast<time_t>(Accept::zynq::run().epoch_seconds);
  status->st_nlink = 1;
  status->st_blksize = 4096;
  return 0;
}

}  // namespace

extern "C" {

int _open(const char* path, int flags, int) {
  int fd = kFirstFile;
  while (fd < kMostFiles && open_files[fd].node) ++fd;
  if (fd == kMostFiles) return failure(EMFILE);
  for (const auto& [name, stream] : kStreams) {
    if (std::strcmp(path, name) == 0) return stream;
  }
  Node* node = flags & O_CREAT ? files::find(path) : look_for(path);
  if ((flags & O_CREAT) && (!node || (flags & O_EXCL))) node = create_file(path, flags);
  if (!node) return -1;
  if ((flags & O_ACCMODE) != O_RDONLY) {
    if (node->is_folder) return failure(EISDIR);
    if (node->mode == WriteMode::kAppend && (flags & (O_APPEND | O_TRUNC)) != O_APPEND)
      node->mode = WriteMode::kUpdate;
    if ((flags & O_TRUNC) && !node->was_opened && !node->written) node->mode = WriteMode::kReplace;
    if (flags & O_TRUNC) files::resize(*node, 0);
  }
  node->was_opened = true;
  ++node->open_count;
  open_files[fd] = {node, 0, flags};
  return fd;
}

int _close(int fd) {
  OpenFile* const file = file_of(fd);
  if (fd >= 0 && fd < kFirstFile) return 0;
  if (!file) return failure(EBADF);
  --file->node->open_count;
  files::release(*file->node);
  file->node = nullptr;
  return 0;
}

int _read(int fd, void* buffer, std::size_t size) {
  if (fd == kNull) return 0;
  OpenFile* const file = file_of(fd);
  if (!file || (file->flags & O_ACCMODE) == O_WRONLY) return failure(EBADF);
  if (file->node->is_folder) return failure(EISDIR);
  if (file->position >= file->node->size) return 0;
  if (size > file->node->size - file->position) size = file->node->size - file->position;
  std::memcpy(buffer, file->node->data + file->position, size);
  file->position += size;
  return static_cast<int>(size);
}

int _write(int fd, const void* buffer, std::size_t size) {
  if (is_console(fd)) Accept::zynq::print(static_cast<const char*>(buffer), size);
  if (is_console(fd) || fd == kNull) return static_cast<int>(size);
  OpenFile* const file = file_of(fd);
  if (!file || (file->flags & O_ACCMODE) == O_RDONLY) return failure(EBADF);
  if (size == 0) return 0;
  Node& node = *file->node;
  if (file->flags & O_APPEND) file->position = node.size;
  if (!files::write(node, file->position, buffer, size)) return -1;
  file->position += size;
  return static_cast<int>(size);
}

off_t _lseek(int fd, off_t offset, int origin) {
  OpenFile* const file = file_of(fd);
  if (fd == kNull) return 0;
  if (!file) return failure(is_console(fd) ? ESPIPE : EBADF);
  const std::size_t base = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? file->position : file->node->size;
  const auto position = static_cast<off_t>(base + offset);
  if (position < 0) return failure(EINVAL);
  file->position = position;
  return position;
}

int _fstat(int fd, struct stat* status) {
  if (const OpenFile* const file = file_of(fd)) return describe(*file->node, status);
  if (!is_console(fd) && fd != kNull) return failure(EBADF);
  *status = {};
  status->st_mode = S_IFCHR;
  return 0;
}

// As on the host, where the console is a file: programs then leave out colours and prompts on both.
int _isatty(int) {
  errno = ENOTTY;
  return 0;
}

int _stat(const char* path, struct stat* status) {
  const Node* const node = look_for(path);
  return node ? describe(*node, status) : -1;
}

int _unlink(const char* path) {
  Node* const node = files::find(path);
  if (!node) remember(Event::kRemoved, path);
  return node && files::remove(*node) ? 0 : -1;
}

// newlib's own is a link and an unlink, which cannot replace a file.
int _rename_r(_reent*, const char* from, const char* to) {
  Node* const node = look_for(from);
  return node && files::move(*node, to) ? 0 : -1;
}

FILE* __real_fopen(const char* path, const char* mode);

// newlib starts "a+" at the end of the file, and the host at its start.
__attribute__((weak)) FILE* __wrap_fopen(const char* path, const char* mode) {
  FILE* const file = __real_fopen(path, mode);
  if (file && mode[0] == 'a' && std::strchr(mode, '+')) std::rewind(file);
  return file;
}

// newlib lacks the rest. They are weak because a program may use these names for its own functions.

__attribute__((weak)) int mkdir(const char* path, mode_t) { return files::create(path, true) ? 0 : -1; }

__attribute__((weak)) int rmdir(const char* path) {
  const Node* const node = files::find(path);
  return node && !node->is_folder ? failure(ENOTDIR) : _unlink(path);
}

__attribute__((weak)) int access(const char* path, int) { return look_for(path) ? 0 : -1; }

// The working folder has no absolute name.
__attribute__((weak)) char* getcwd(char* buffer, std::size_t size) {
  if (buffer && size < 2) return failure(ERANGE), nullptr;
  return buffer ? std::strcpy(buffer, ".") : strdup(".");
}

__attribute__((weak)) long sysconf(int name) {
  if (name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF) return 1;
  return name == _SC_PAGESIZE ? 4096 : name == _SC_CLK_TCK ? CLOCKS_PER_SEC : failure(EINVAL);
}

__attribute__((weak)) int fsync(int) { return 0; }

__attribute__((weak)) int ftruncate(int fd, off_t size) {
  OpenFile* const file = file_of(fd);
  if (!file || size < 0 || (file->flags & O_ACCMODE) == O_RDONLY) return failure(file ? EINVAL : EBADF);
  if (file->node->mode == WriteMode::kAppend) file->node->mode = WriteMode::kUpdate;
  return files::resize(*file->node, size) ? 0 : -1;
}

__attribute__((weak)) DIR* opendir(const char* path) {
  remember(Event::kListed, path);
  const Node* const node = files::find(path);
  if (node && !node->is_folder) errno = ENOTDIR;
  if (!node || !node->is_folder) return nullptr;
  std::size_t count = 2;
  for (const Node* entry = nullptr; (entry = files::next_entry(*node, entry));) ++count;
  auto* const folder = static_cast<DIR*>(std::calloc(1, sizeof(DIR) + count * sizeof(dirent)));
  if (!folder) return nullptr;
  folder->entries = reinterpret_cast<dirent*>(folder + 1);
  const auto add = [&](const char* name, bool is_folder) {
    dirent& entry = folder->entries[folder->count++];
    entry.d_type = is_folder ? DT_DIR : DT_REG;
    std::strncpy(entry.d_name, name, sizeof entry.d_name - 1);
  };
  add(".", true);
  add("..", true);
  for (const Node* entry = nullptr; (entry = files::next_entry(*node, entry));) {
    add(files::name_of(*entry), entry->is_folder);
  }
  return folder;
}

__attribute__((weak)) dirent* readdir(DIR* folder) {
  return folder->position < folder->count ? &folder->entries[folder->position++] : nullptr;
}

__attribute__((weak)) void rewinddir(DIR* folder) { folder->position = 0; }

__attribute__((weak)) int closedir(DIR* folder) {
  std::free(folder);
  return 0;
}
}
