#include "experiments/store/reads.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "support/text.hpp"

namespace Accept::experiments {
namespace {

// An entry of a list is one of these, a path, a NUL, the state and a NUL.
constexpr char kWasRead = 'r', kWasProbed = 'p';

constexpr std::uintmax_t kLargestProbedFileHashed = 16 << 20;

fs::path list_file(const Store& store, const std::string& name) { return store.root() / "reads" / name; }

std::string state_of(const fs::path& path, bool was_read) {
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  const bool can_see = was_read && access(path.c_str(), R_OK) == 0;
  if (fs::is_regular_file(status)) {
    // A cache, such as Python's, looks only at a file's time and then stands in for its content.
    const bool is_small = fs::file_size(path, absent) <= kLargestProbedFileHashed;
    return can_see || (is_small && access(path.c_str(), R_OK) == 0) ? remembered_hash_of(path)
                                                                    : stamp_of(path);
  }
  if (!fs::is_directory(status) || !can_see) return fmt::format("type {}", static_cast<int>(status.type()));
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, absent))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return hash_of(join(names, "/"));
}

bool check_list(const fs::path& file) {
  if (!fs::exists(file)) return false;
  const std::string list = read_file(file);
  if (hash_of(list) != file.filename()) return false;
  const std::vector<std::string_view> fields = split(list, '\0');
  for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
    if (state_of(fields[i].substr(1), fields[i][0] == kWasRead) != fields[i + 1]) return false;
  }
  return true;
}

}  // namespace

std::string record_reads(const Store& store, FileWatch& watch) {
  const std::optional<FileUses>& uses = watch.finish();
  if (!uses) return "";
  std::string list;
  for (const auto& [path, use] : *uses) {
    if (use.kind > FileUse::Kind::kRead) continue;
    const bool was_read = use.kind == FileUse::Kind::kRead;
    std::error_code absent;
    const bool has_changed = was_read && fs::is_regular_file(path, absent) && stamp_of(path) != use.stamp;
    list += (was_read ? kWasRead : kWasProbed) + path + '\0' +
            (has_changed ? "changed since it was read" : state_of(path, was_read)) + '\0';
  }
  std::string name = hash_of(list);
  if (const fs::path file = list_file(store, name); !fs::exists(file) || fs::file_size(file) != list.size())
    replace_file(file, list);
  return name;
}

std::vector<std::string> files_read(const Store& store, const std::string& name) {
  const std::string list = name.empty() ? "" : read_file(list_file(store, name));
  const std::vector<std::string_view> fields = split(list, '\0');
  std::vector<std::string> files;
  for (std::size_t i = 0; i < fields.size(); i += 2) {
    if (fields[i][0] == kWasRead && fs::is_regular_file(fields[i].substr(1)))
      files.emplace_back(fields[i].substr(1));
  }
  return files;
}

bool reads_are_unchanged(const Store& store, const std::string& name) {
  static std::map<std::string, bool> known;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace(name, false);
  if (is_new && !name.empty()) entry->second = check_list(list_file(store, name));
  return entry->second;
}

}  // namespace Accept::experiments
