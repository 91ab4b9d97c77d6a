// Learns which files a child looks at, whatever it is written in. The kernel holds each system call that
// takes a path until we have read the path.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <thread>
#include <vector>

#include "support/files.hpp"

namespace Accept {

struct FileUse {
  enum class Kind {
    kProbed,  // As by stat(2).
    kRead,
    kWritten,   // Before it was read, if it was.
    kReplaced,  // The same, from its start.
  };

  Kind kind;
  std::string stamp{};        // At the time of the first read.
  bool was_replaced = false;  // At any time.
};
using FileUses = std::map<std::string, FileUse>;  // By absolute path.

// For one child and its descendants.
class FileWatch {
 public:
  // With `only_replacing`, no other call is held up.
  explicit FileWatch(bool only_replacing = false) : only_replacing_(only_replacing) {}
  FileWatch(const FileWatch&) = delete;
  ~FileWatch() { finish(); }

  // Leaves out a file, or all in a folder. The kernel's own folders are left out already.
  void ignore(const fs::path& path);

  // Calls `spawn`, which starts the child and does not throw.
  void start(const std::function<void()>& spawn);

  // Once the child has ended. Nothing if this kernel does not show all that it did.
  const std::optional<FileUses>& finish();

 private:
  void serve(int listener);

  bool only_replacing_;
  std::optional<FileUses> uses_ = FileUses();
  std::vector<std::string> ignored_{"/dev/", "/proc/", "/run/", "/sys/", "/etc/ld.so.cache/"};
  Pipe stop_;
  std::thread server_;
};

}  // namespace Accept
