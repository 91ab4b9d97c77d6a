#include "zynq/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "core/port.hpp"
#include "zynq/zynq.hpp"

namespace Accept::zynq::files {
namespace {

constexpr std::size_t kLongestName = 255;  // As on the host, where the file will land.
constexpr std::size_t kBuckets = 2048;
Node* buckets[kBuckets];
std::size_t node_count;

std::nullptr_t error(int code) {
  errno = code;
  return nullptr;
}

bool refuse(int code) {
  errno = code;
  return false;
}

// FNV-1a.
std::uint32_t hash_of(const char* path) {
  std::uint32_t hash = 0x811C9DC5;
  while (*path) hash = (hash ^ static_cast<unsigned char>(*path++)) * 0x01000193;
  return hash;
}

std::size_t bucket_of(const char* path) { return hash_of(path) % kBuckets; }

Node* lookup(const char* path) {
  Node* node = buckets[bucket_of(path)];
  while (node && std::strcmp(node->path, path) != 0) node = node->next_in_bucket;
  return node;
}

Node* next_node(const Node* previous) {
  if (previous && previous->next_in_bucket) return previous->next_in_bucket;
  for (std::size_t bucket = previous ? bucket_of(previous->path) + 1 : 0; bucket < kBuckets; ++bucket) {
    if (buckets[bucket]) return buckets[bucket];
  }
  return nullptr;
}

char* copy_of(const char* path) {
  auto* const copy = static_cast<char*>(allocate_apart(std::strlen(path) + 1));
  return copy ? std::strcpy(copy, path) : error(ENOSPC);
}

void link(Node& node, char* path) {
  node.path = path;
  node.path_hash = hash_of(path);
  Node*& first = buckets[node.path_hash % kBuckets];
  node.next_in_bucket = first;
  first = &node;
  ++node_count;
}

void unlink(Node& node) {
  Node** link = &buckets[bucket_of(node.path)];
  while (*link != &node) link = &(*link)->next_in_bucket;
  *link = node.next_in_bucket;
  --node_count;
  free_apart(node.path, std::strlen(node.path) + 1);
  node.path = nullptr;
}

Node* add(const char* path, bool is_folder) {
  auto* const node = static_cast<Node*>(allocate_apart(sizeof(Node)));
  char* const copy = node ? copy_of(path) : nullptr;
  if (!copy) return error(ENOSPC);
  *node = {};
  node->is_folder = is_folder;
  link(*node, copy);
  return node;
}

bool is_sound(const Node* node) {
  return lies_apart(node) && lies_apart(node->path) &&
         std::memchr(node->path, 0, run().ddr_size - address_of(node->path)) &&
         hash_of(node->path) == node->path_hash;
}

// Whether a file or folder may be made at this path.
bool has_parent(const Path& path) {
  if (path.too_long()) return refuse(ENAMETOOLONG);
  const Node* const folder = lookup(path.parent().c_str());
  if (!folder || !folder->is_folder) return refuse(folder ? ENOTDIR : ENOENT);
  return true;
}

// The rest of a path that lies inside the folder, or null.
const char* inside(const char* folder, const char* path) {
  const std::size_t size = std::strlen(folder);
  if (size == 0)
    return *path == '/' || (std::strncmp(path, "..", 2) == 0 && (!path[2] || path[2] == '/')) ? nullptr
                                                                                              : path;
  if (std::strncmp(folder, path, size) != 0) return nullptr;
  if (folder[size - 1] == '/') return path + size;
  return path[size] == '/' ? path + size + 1 : nullptr;
}

}  // namespace

Path::Path(const char* typed) {
  std::size_t size = *typed == '/';
  text_[0] = '/';
  std::size_t fixed = size;  // A leading "/" or "../.." cannot be taken back.
  for (const char* part = typed; *part; part += std::strspn(part, "/")) {
    const std::size_t length = std::strcspn(part, "/");
    const bool up = length == 2 && part[0] == '.' && part[1] == '.';
    if (up && size > fixed) {
      while (size > fixed && text_[--size] != '/') continue;
    } else if (size + length + 2 > sizeof text_ || length > kLongestName) {
      too_long_ = true;
    } else if (length > 0 && !(length == 1 && *part == '.') && !(up && *typed == '/')) {
      if (size > 0 && text_[size - 1] != '/') text_[size++] = '/';
      std::memcpy(text_ + size, part, length);
      size += length;
      if (up) fixed = size;
    }
    part += length;
  }
  text_[size] = '\0';
}

Path Path::parent() const {
  Path folder(text_);
  char* const slash = std::strrchr(folder.text_, '/');
  *(!slash ? folder.text_ : slash == folder.text_ ? slash + 1 : slash) = '\0';
  return folder;
}

Node* find(const char* path) {
  const Path normal(path);
  Node* const node = *path && !normal.too_long() ? lookup(normal.c_str()) : nullptr;
  return node ? node : error(ENOENT);
}

Node* create(const char* path, bool is_folder) {
  const Path normal(path);
  if (!has_parent(normal)) return nullptr;
  if (lookup(normal.c_str())) return error(*path ? EEXIST : ENOENT);
  const Uninterrupted whole;
  Node* const node = add(normal.c_str(), is_folder);
  if (node) mark_written(*node);
  return node;
}

bool remove(Node& node) {
  if (node.is_folder && (!*node.path || next_entry(node, nullptr))) return refuse(ENOTEMPTY);
  const Uninterrupted whole;
  unlink(node);
  release(node);
  return true;
}

bool move(Node& node, const char* path) {
  const Path from(node.path), to(path);
  if (!has_parent(to)) return false;
  Node* const replaced = lookup(to.c_str());
  if (replaced == &node) return true;
  if (inside(from.c_str(), to.c_str())) return refuse(EINVAL);
  if (replaced && replaced->is_folder != node.is_folder) return refuse(node.is_folder ? ENOTDIR : EISDIR);
  const Uninterrupted whole;
  if (replaced && !remove(*replaced)) return false;

  if (node.is_folder) {
    if (!create(to.c_str(), true)) return false;
    while (Node* const entry = next_entry(node, nullptr)) {
      char moved[2 * sizeof to];
      std::strcat(std::strcat(std::strcpy(moved, to.c_str()), "/"), name_of(*entry));
      if (!move(*entry, moved)) return false;
    }
    return remove(node);
  }
  char* const copy = copy_of(to.c_str());
  if (!copy) return false;
  unlink(node);
  link(node, copy);
  mark_written(node);
  return true;
}

void release(Node& node) {
  if (node.path || node.open_count > 0) return;
  if (node.capacity > 0) std::free(node.data);
  free_apart(&node, sizeof node);
}

Node* next_entry(const Node& folder, const Node* previous) {
  for (Node* node = next_node(previous); node; node = next_node(node)) {
    const char* const rest = inside(folder.path, node->path);
    if (rest && *rest && !std::strchr(rest, '/')) return node;
  }
  return nullptr;
}

const char* name_of(const Node& node) {
  const char* const slash = std::strrchr(node.path, '/');
  return slash ? slash + 1 : node.path;
}

int describe(const Node& node, struct stat* status) {
  *status = {};
  status->st_mode = node.is_folder ? S_IFDIR | 0755 : S_IFREG | 0644;
  status->st_size = static_cast<off_t>(node.size);
  status->st_ino = static_cast<ino_t>(address_of(&node) / sizeof node);
  status->st_mtime = static_cast<time_t>(run().epoch_seconds);
  status->st_nlink = 1;
  status->st_blksize = 4096;
  return 0;
}

bool visit_sound_nodes(void (*visit)(const Node&)) {
  std::size_t count = 0;
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    for (const Node* node = buckets[bucket];
         count < node_count && is_sound(node) && node->path_hash % kBuckets == bucket;
         node = node->next_in_bucket) {
      visit(*node);
      ++count;
    }
  }
  return count == node_count && count > 0;
}

void mount_inputs() {
  for (const char* folder : {"", "..", "../..", "/", "/tmp"}) add(folder, true);
  const auto* const inputs = at<const block::File>(run().files);
  for (std::uint32_t i = 0; i < run().file_count; ++i) {
    const char* const path = at<const char>(inputs[i].path);
    if (Path(path).too_long() || lookup(path)) continue;
    Node* const node = add(path, inputs[i].data == 0);
    if (!node) port::end_in_failure("the inputs leave no memory for the program");
    node->data = at<char>(inputs[i].data);
    node->size = inputs[i].size;
  }
}

}  // namespace Accept::zynq::files
