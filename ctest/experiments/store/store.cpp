#include "experiments/store/store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

std::string hash_of_folder(const fs::path& folder) {
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files.push_back(hash_of_file(entry) + entry.path().native().substr(folder.native().size()));
  }
  std::ranges::sort(files);
  return hash_of(join(files, "\n"));
}

}  // namespace

void Journal::append(const std::string& writer, std::string_view line) const {
  const fs::path path = folder_ / (writer + ".log");
  if (!fs::exists(folder_)) fs::create_directories(folder_);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  const bool written = file >= 0 && write_all(file, line);
  // On NFS, closing is what sends the line, and what tells of a full disk.
  if (file < 0 || close(file) != 0 || !written)
    fail("cannot write {}: {}", path.native(), std::strerror(errno));
}

void Journal::read(const std::function<void(std::string_view)>& take, const std::string& writer) const {
  std::vector<std::string> files;
  std::error_code absent;
  if (writer.empty()) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, absent)) {
      if (entry.path().extension() == ".log") files.push_back(entry.path());
    }
    std::ranges::sort(files);
  } else if (const fs::path file = folder_ / (writer + ".log"); fs::exists(file)) {
    files.push_back(file);
  }
  for (const std::string& file : files) {
    const std::string text = read_file(file);
    for (const std::string_view line : split(std::string_view(text).substr(0, text.rfind('\n') + 1), '\n'))
      take(line);
  }
}

std::string new_writer_name() {
  std::random_device random;
  return fmt::format("{:.0f}-{:08x}{:08x}", unix_time() * 1000, random(), random());
}

const std::string& own_writer_name() {
  static const std::string name = new_writer_name();
  return name;
}

std::string Store::keep_outputs(const fs::path& folder) const {
  std::string hash = hash_of_folder(folder);
  const fs::path kept = outputs(hash);
  if (!fs::exists(kept)) {
    fs::create_directories(kept.parent_path());
    // Another writer may have come first.
    if (rename(folder.c_str(), kept.c_str()) != 0 && errno != ENOTEMPTY && errno != EEXIST)
      fail("cannot write {}: {}", kept.native(), std::strerror(errno));
  }
  return hash;
}

void Store::require_intact(const std::string& hash) const {
  if (hash_of_folder(outputs(hash)) == hash) return;
  fs::remove_all(outputs(hash));
  fail("the stored outputs in {} were damaged. Give the same command again to make them anew.",
       outputs(hash).native());
}

std::vector<fs::path> Store::entries(const std::string& key) const {
  std::error_code absent;
  return {fs::directory_iterator(root_ / "runs" / key, absent), fs::directory_iterator()};
}

}  // namespace Accept::experiments
