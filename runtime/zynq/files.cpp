#include "zynq/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/port.hpp"
#include "zynq/zynq.hpp"

namespace Accept::zynq::files {
namespace {

constexpr std::size_t kLongestName = 255;  // As on the host, where the file will land.
constexpr std::size_t kBuckets = 2048;
Node* buckets[kBuckets];

std::nullptr_t error(int code) {
  errno = code;
  return nullptr;
}

bool refuse(int code) {
  errno = code;
  return false;
}

std::size_t bucket_of(const char* path) {
  std::size_t hash = 0;
  while (*path) hash = hash * 31 + static_cast<unsigned char>(*path++);
  return hash % kBuckets;
}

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

bool link(Node& node, const char* path) {
  node.path = strdup(path);
  if (!node.path) return false;
  Node*& first = buckets[bucket_of(path)];
  node.next_in_bucket = first;
  first = &node;
  return true;
}

void unlink(Node& node) {
  Node** link = &buckets[bucket_of(node.path)];
  while (*link != &node) link = &(*link)->next_in_bucket;
  *link = node.next_in_bucket;
  std::free(node.path);
  node.path = nullptr;
}

Node* add(const char* path, bool is_folder) {
  auto* const node = static_cast<Node*>(std::calloc(1, sizeof(Node)));
  if (!node || !link(*node, path)) {
    std::free(node);
    return error(ENOSPC);
  }
  node->is_folder = is_folder;
  return node;
}

// Whether a file or folder may be made at this path.
bool has_parent(const Path& path) {
  if (path.too_long()) return refuse(ENAMETOOLONG);
  char parent[sizeof path];
  std::strcpy(parent, path.c_str());
  char* const slash = std::strrchr(parent, '/');
  *(!slash ? parent : slash == parent ? slash + 1 : slash) = '\0';
  const Node* const folder = lookup(parent);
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

Node* find(const char* path) {
  const Path normal(path);
  Node* const node = *path && !normal.too_long() ? lookup(normal.c_str()) : nullptr;
  return node ? node : error(ENOENT);
}

Node* create(const char* path, bool is_folder) {
  const Path normal(path);
  if (!has_parent(normal)) return nullptr;
  if (lookup(normal.c_str())) return error(*path ? EEXIST : ENOENT);
  Node* const node = add(normal.c_str(), is_folder);
  if (node && !is_folder) resize(*node, 0);
  return node;
}

bool resize(Node& node, std::size_t size) {
  if (size > node.capacity) {
    // Doubling keeps appends linear. Near the end of memory, the exact size may still fit.
    for (const std::size_t capacity : {size < node.capacity * 2 ? node.capacity * 2 : size, size}) {
      auto* const data = static_cast<char*>(std::realloc(node.capacity ? node.data : nullptr, capacity));
      if (!data) continue;
      if (node.capacity == 0 && node.size > 0)
        std::memcpy(data, node.data, node.size < size ? node.size : size);
      node.data = data;
      node.capacity = capacity;
      break;
    }
    if (size > node.capacity) return refuse(ENOSPC);
  }
  if (size > node.size) std::memset(node.data + node.size, 0, size - node.size);
  node.size = size;
  node.written = true;
  return true;
}

bool remove(Node& node) {
  if (node.is_folder && (!*node.path || next_entry(node, nullptr))) return refuse(ENOTEMPTY);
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
  if (replaced && !remove(*replaced)) return false;

  if (node.is_folder) {
    if (!add(to.c_str(), true)) return false;
    while (Node* const entry = next_entry(node, nullptr)) {
      char moved[2 * sizeof to];
      std::strcat(std::strcat(std::strcpy(moved, to.c_str()), "/"), name_of(*entry));
      if (!move(*entry, moved)) return false;
    }
    return remove(node);
  }
  unlink(node);
  node.written = true;
  return link(node, to.c_str());
}

void release(Node& node) {
  if (node.path || node.open_count > 0) return;
  if (node.capacity > 0) std::free(node.data);
  std::free(&node);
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

void mount_inputs() {
  for (const char* folder : {"", "..", "/", "/tmp"}) add(folder, true);
  const auto* const inputs = at<const block::File>(run().files);
  for (std::uint32_t i = 0; i < run().file_count; ++i) {
    const char* const path = at<const char>(inputs[i].path);
    if (lookup(path)) continue;
    Node* const node = add(path, inputs[i].data == 0);
    if (!node) port::end_in_failure("the inputs leave no memory for the program");
    node->data = at<char>(inputs[i].data);
    node->size = inputs[i].size;
  }
}

void send_written() {
  const port::Wire wire;
  for (const Node* node = next_node(nullptr); node; node = next_node(node)) {
    if (!node->written || !inside("", node->path)) continue;
    wire->line("file", wire::Bytes{node->path, std::strlen(node->path)});
    wire->lines("data", node->data, node->size);
  }
}

}  // namespace Accept::zynq::files
