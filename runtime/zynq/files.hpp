// A benchmark's file system, in RAM. It starts with the run's inputs, and what the program wrote goes back at
// its end.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>

namespace Accept::zynq::files {

// A path without "." or inner "..". The working folder is "".
class Path {
 public:
  explicit Path(const char* typed);
  const char* c_str() const { return text_; }
  bool too_long() const { return too_long_; }
  Path parent() const;

 private:
  char text_[1024];
  bool too_long_ = false;
};

// What the program typed, as a path from the folder in which it started. The functions below take such paths.
class Location {
 public:
  explicit Location(const char* typed);
  Location(const Location&) = delete;
  const char* c_str() const { return path_; }

 private:
  const char* path_;
  char joined_[2 * sizeof(Path)];
};

struct Node {
  char* path;  // Null once the node is removed.
  char* data;
  std::size_t size;
  std::size_t capacity;  // 0 while the data is still the input's, in the block.
  bool is_folder;
  bool written;
  unsigned open_count;
  std::uint32_t path_hash;
  std::uint32_t checksum;  // Of the data, once it is written.
  Node* next_in_bucket;
};

// These report failure as null or false, with errno set.
Node* find(const char* path);
Node* create(const char* path, bool is_folder);
bool resize(Node& node, std::size_t size);
bool write(Node& node, std::size_t position, const void* bytes, std::size_t size);
bool remove(Node& node);
bool move(Node& node, const char* path);

// Frees a node that is neither linked nor open.
void release(Node& node);

// The folder's entries in no set order: pass null for the first. Returns null after the last.
Node* next_entry(const Node& folder, const Node* previous);
const char* name_of(const Node& node);
int describe(const Node& node, struct stat* status);

void change_folder(const Node& folder);
void write_absolute_path(const Node& node, char* buffer);  // It takes up to 2 KiB.

void mark_written(Node& node);
bool is_intact(const Node& node);

// Passes over nodes that the program has overwritten, and returns false if there were any.
bool visit_sound_nodes(void (*visit)(const Node&));

void mount_inputs();
void send_written(const char* ending);

}  // namespace Accept::zynq::files
