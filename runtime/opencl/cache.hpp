// Program binaries on disk. The cache only saves time, so nothing that goes wrong with it is an error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace Accept::opencl {

class CacheEntry {
 public:
  // `key` is all that the binary depends on.
  explicit CacheEntry(std::string key);

  bool enabled() const { return !path_.empty(); }
  std::optional<std::string> find() const;
  void store(const std::string& binary) const;

 private:
  std::string key_;
  std::filesystem::path path_;
};

std::optional<std::string> read_file(const std::filesystem::path& path);
bool write_file(const std::filesystem::path& path, const std::string& content);

}  // namespace Accept::opencl
