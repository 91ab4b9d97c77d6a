// An entry is a line with the format's version and the binary's hash, then the whole key, then the binary.
// Drivers crash on damaged binaries, so both are compared before one is used.
#include "cache.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace Accept::opencl {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  if (const char* given = std::getenv("ACCEPT_OPENCL_CACHE")) return given;
  if (const char* base = std::getenv("XDG_CACHE_HOME"); base && *base)
    return fs::path(base) / "accept/opencl";
  if (const char* home = std::getenv("HOME"); home && *home) return fs::path(home) / ".cache/accept/opencl";
  return {};
}

std::string hash_of(const std::string& bytes) { return std::to_string(std::hash<std::string>()(bytes)); }

std::string entry_for(const std::string& key, const std::string& binary) {
  return "accept-opencl-cache 1 " + hash_of(binary) + "\n" + key + binary;
}

}  // namespace

CacheEntry::CacheEntry(std::string key) : key_(std::move(key)), path_(cache_folder()) {
  if (enabled()) path_ /= hash_of(key_);
}

std::optional<std::string> CacheEntry::find() const {
  const std::string entry = read_file(path_).value_or("");
  const std::size_t start = entry.find('\n') + 1 + key_.size();
  if (start >= entry.size() || entry != entry_for(key_, entry.substr(start))) return std::nullopt;
  return entry.substr(start);
}

void CacheEntry::store(const std::string& binary) const {
  std::error_code ignored;
  fs::create_directories(path_.parent_path(), ignored);
  // Other programs may be reading the entry, so it changes all at once.
  const fs::path draft = path_.string() + "." + std::to_string(gettid()) + ".tmp";
  if (write_file(draft, entry_for(key_, binary))) fs::rename(draft, path_, ignored);
  fs::remove(draft, ignored);
}

std::optional<std::string> read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

bool write_file(const fs::path& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  return file.good();
}

}  // namespace Accept::opencl
