// Listing a folder. syscalls.cpp says why these are weak.
#include <dirent.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "zynq/files.hpp"
#include "zynq/host_files.hpp"

using namespace Accept::zynq;

// Holds the names that the folder had when it was opened, so that the program may remove entries meanwhile.
struct accept_folder {
  char* entries;  // A d_type, a name and a NUL each.
  std::size_t size, capacity;
  std::size_t position;
  dirent current;
};

namespace {

bool make_room(DIR& folder, std::size_t more) {
  if (folder.capacity - folder.size >= more) return true;
  auto* const larger = static_cast<char*>(std::realloc(folder.entries, 2 * folder.size + more));
  if (!larger) return false;
  folder.entries = larger;
  folder.capacity = 2 * folder.size + more;
  return true;
}

bool add(DIR& folder, const char* name, bool is_folder) {
  const std::size_t size = std::strlen(name) + 2;
  if (!make_room(folder, size)) return false;
  folder.entries[folder.size] = is_folder ? DT_DIR : DT_REG;
  std::strcpy(folder.entries + folder.size + 1, name);
  folder.size += size;
  return true;
}

bool list_on_host(DIR& folder, const char* path) {
  constexpr std::size_t kPart = 16 << 10;
  for (std::size_t offset = 0; make_room(folder, kPart); offset += kPart) {
    host::Answer answer{folder.entries + folder.size, kPart};
    if (host::ask({host::Operation::kList, 0, kPart, offset}, path, &answer) < 0) break;
    folder.size += answer.size;
    if (answer.size < kPart) return true;
  }
  return false;
}

bool list_in_ram(DIR& folder, const char* path) {
  const files::Node* const node = files::find(files::Location(path).c_str());
  if (node && !node->is_folder) errno = ENOTDIR;
  if (!node || !node->is_folder) return false;
  for (const files::Node* entry = nullptr; (entry = files::next_entry(*node, entry));) {
    if (!add(folder, files::name_of(*entry), entry->is_folder)) return false;
  }
  return true;
}

void release(DIR* folder) {
  std::free(folder->entries);
  std::free(folder);
}

}  // namespace

extern "C" {

__attribute__((weak)) DIR* opendir(const char* path) {
  auto* const folder = static_cast<DIR*>(std::calloc(1, sizeof(DIR)));
  if (!folder) return nullptr;
  if (add(*folder, ".", true) && add(*folder, "..", true) &&
      (host::serves_files() ? list_on_host : list_in_ram)(*folder, path)) {
    return folder;
  }
  release(folder);
  return nullptr;
}

__attribute__((weak)) dirent* readdir(DIR* folder) {
  if (folder->position >= folder->size) return nullptr;
  const char* const entry = folder->entries + folder->position;
  folder->position += std::strlen(entry) + 1;
  folder->current.d_type = *entry;
  std::strncpy(folder->current.d_name, entry + 1, sizeof folder->current.d_name - 1);
  return &folder->current;
}

__attribute__((weak)) void rewinddir(DIR* folder) { folder->position = 0; }

__attribute__((weak)) int closedir(DIR* folder) {
  release(folder);
  return 0;
}
}
