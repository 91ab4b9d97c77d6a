#include "support/files.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

#include "support/error.hpp"

namespace Accept {

Fd open_file(const fs::path& path, int flags) {
  Fd fd(open(path.c_str(), flags | O_CLOEXEC, 0666));
  if (!fd) fail("cannot open {}: {}", path.native(), std::strerror(errno));
  return fd;
}

std::string read_file(const fs::path& path) {
  if (fs::is_directory(path)) fail("{} is a folder, not a file", path.native());
  return read_all(open_file(path, O_RDONLY).get());
}

void write_file(const fs::path& path, std::string_view bytes) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  const Fd file = open_file(path, O_WRONLY | O_CREAT | O_TRUNC);
  if (!write_all(file.get(), bytes)) fail("cannot write {}: {}", path.native(), std::strerror(errno));
}

void replace_file(const fs::path& path, std::string_view bytes) {
  const fs::path draft = fmt::format("{}.{}.tmp", path.native(), gettid());
  try {
    write_file(draft, bytes);
    fs::rename(draft, path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

fs::path own_program() { return fs::read_symlink("/proc/self/exe"); }

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "accept-XXXXXX");
  if (!mkdtemp(name.data())) fail("cannot make {}: {}", name, std::strerror(errno));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace Accept
