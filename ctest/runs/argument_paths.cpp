#include "runs/argument_paths.hpp"

#include <fcntl.h>

#include <algorithm>
#include <set>
#include <thread>

#include "runs/lock.hpp"

namespace Accept {
namespace {

// An argument need not be a valid path at all.
fs::file_type type_of(const fs::path& path) {
  std::error_code not_a_path;
  return fs::status(path, not_a_path).type();
}

// A file's time moves in ticks of up to 10 ms, so a write within the tick of the last might not change it.
std::string settled_stamp_of(const fs::path& path) {
  constexpr std::chrono::milliseconds kTick(10);
  std::error_code absent;
  const fs::file_time_type written = fs::last_write_time(path, absent);
  if (absent) return "";
  const auto age = fs::file_time_type::clock::now() - written;
  if (age > -kTick && age < kTick) std::this_thread::sleep_for(kTick - age);
  return stamp_of(path);
}

}  // namespace

std::vector<std::string> words_in_arguments(const std::vector<std::string>& arguments) {
  std::vector<std::string> words = arguments;
  for (const std::string& argument : arguments) {
    if (const std::size_t equals = argument.find('='); equals != argument.npos)
      words.push_back(argument.substr(equals + 1));
  }
  return words;
}

std::vector<fs::path> paths_in_arguments(const std::vector<std::string>& arguments) {
  std::set<fs::path> paths;
  for (const std::string& word : words_in_arguments(arguments)) {
    fs::path path = fs::path(word).lexically_normal();
    if (!path.has_filename()) path = path.parent_path();
    if (path.has_filename() && path != "." && path.filename() != "..") paths.insert(path);
  }
  return {paths.begin(), paths.end()};
}

std::vector<fs::path> folders_for_arguments(const std::vector<std::string>& arguments) {
  std::set<fs::path> folders;
  for (fs::path path : paths_in_arguments(arguments)) {
    if (path.is_relative()) continue;
    for (; path.has_filename(); path = path.parent_path()) {
      if (type_of(path) == fs::file_type::directory) folders.insert(path);
    }
  }
  return {folders.begin(), folders.end()};
}

AbsoluteOutputs::AbsoluteOutputs(const Description& description, const RunOptions& options)
    : build_folder_(description.build_folder) {
  for (const fs::path& path : paths_in_arguments(description.args_for(options.phase))) {
    if (path.is_relative()) continue;
    const fs::file_type type = type_of(path);
    const bool is_absent = type == fs::file_type::not_found;
    if (!is_absent && type != fs::file_type::regular) continue;
    // A file that is there already is taken for an input, until a run has been seen to write it.
    if (const fs::path lock = lock_file_of(path); !build_folder_.empty() && (is_absent || fs::exists(lock))) {
      fs::create_directories(lock.parent_path());
      locks_.push_back(await_lock(open_file(lock, O_WRONLY | O_CREAT),
                                  "another run that writes " + path.native(), options.listener));
    }
    stamps_[path] = settled_stamp_of(path);
  }
}

fs::path AbsoluteOutputs::lock_file_of(const fs::path& path) const {
  return build_folder_ / "accept-locks" / hash_of(path.native());
}

void AbsoluteOutputs::add_replaced(const FileUses& uses) {
  for (const auto& [path, use] : uses) {
    if (use.was_replaced && path.find("/.cache/") == path.npos)
      stamps_.try_emplace(fs::path(path).lexically_normal());
  }
}

std::vector<fs::path> AbsoluteOutputs::written() const {
  std::vector<fs::path> paths;
  for (const auto& [path, stamp] : stamps_) {
    if (type_of(path) == fs::file_type::regular && stamp_of(path) != stamp) paths.push_back(path);
  }
  return paths;
}

void AbsoluteOutputs::copy_to(const fs::path& result_folder, FileNotes& notes) const {
  for (const fs::path& path : written()) {
    const fs::path copy = result_folder / stored_path_of(path);
    fs::create_directories(copy.parent_path());
    fs::copy_file(path, copy);
    notes.stored(path);
    if (!build_folder_.empty() && !fs::exists(lock_file_of(path))) write_file(lock_file_of(path), "");
  }
}

}  // namespace Accept
