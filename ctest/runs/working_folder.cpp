#include "runs/working_folder.hpp"

#include <unistd.h>

#include <algorithm>

namespace Accept {

WorkingFolder::WorkingFolder(const fs::path& root, const std::vector<InputEntry>& inputs)
    : root_(root.lexically_normal()), path_(root_ / "_") {
  // Deep enough for inputs such as "../../../images/a.pgm". "../.." is always there, as on the Zynq.
  std::ptrdiff_t depth = 2;
  for (const InputEntry& input : inputs) depth = std::max(depth, std::ranges::count(input.name, ".."));
  entries_[path_];
  while (depth-- > 1) entries_[path_ /= "_"];
  for (const InputEntry& input : inputs) {
    if (input.name.is_relative() && input.name.filename() != "..")
      entries_[(path_ / input.name).lexically_normal()].source = input.source;
  }
  fs::remove_all(root_);
}

WorkingFolder::~WorkingFolder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void WorkingFolder::lay_out_inputs() {
  // Each copy gets a time of its own in the past, so that any write or rename changes its stamp.
  fs::file_time_type time = fs::file_time_type::clock::now() - std::chrono::hours(2);
  for (auto& [path, entry] : entries_) {
    time -= std::chrono::seconds(2);
    if (std::exchange(entry.intact, false)) continue;
    if (entry.source.empty()) {
      fs::create_directories(path);
      continue;
    }
    fs::copy_file(entry.source, path, fs::copy_options::overwrite_existing);
    fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
    fs::last_write_time(path, time);
    entry.stamp = stamp_of(path);
    bytes_copied_ += fs::file_size(path);
  }
}

void WorkingFolder::move_written_files(const fs::path& result_folder, FileNotes& notes) {
  std::error_code absent;
  std::vector<fs::directory_entry> written;
  for (const fs::directory_entry& found : fs::recursive_directory_iterator(root_, absent)) {
    const auto known = entries_.find(found.path());
    if (known != entries_.end() && !found.is_symlink() &&
        (known->second.source.empty() ? found.is_directory() : stamp_of(found) == known->second.stamp)) {
      known->second.intact = true;
    } else {
      written.push_back(found);
      if (found.is_symlink()) {
        notes.dropped(found.path().lexically_relative(path_), "symbolic link");
      } else if (found.is_directory()) {
        fs::permissions(found, fs::perms::owner_all, fs::perm_options::add);
        if (fs::is_empty(found)) notes.dropped(found.path().lexically_relative(path_), "empty folder");
      } else if (!found.is_regular_file()) {
        notes.dropped(found.path().lexically_relative(path_), "pipe or socket");
      }
    }
  }
  // Backwards, so that a folder is empty by its turn.
  for (; !written.empty(); written.pop_back()) {
    const fs::directory_entry& found = written.back();
    if (found.is_symlink() || !found.is_regular_file()) {
      fs::remove(found);
      continue;
    }
    const fs::path name = found.path().lexically_relative(path_),
                   stored = result_folder / stored_path_of(name);
    if (access(found.path().c_str(), R_OK) != 0)
      fs::permissions(found, fs::perms::owner_read, fs::perm_options::add);
    fs::create_directories(stored.parent_path());
    fs::rename(found, stored);
    notes.stored(name);
  }
}

}  // namespace Accept
