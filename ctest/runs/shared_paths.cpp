#include "runs/shared_paths.hpp"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <deque>

namespace Accept {
namespace {

constexpr char kScratch[] = "/tmp";

// Goes down a path one name at a time, as the kernel does.
class Walk {
 public:
  Walk(fs::path folder, const fs::path& path) : at(std::move(folder)) { insert(path); }

  // False at the path's end.
  bool step() {
    for (; !names_.empty() && (names_.front() == "." || names_.front() == ".."); names_.pop_front()) {
      if (names_.front() == "..") at = at.parent_path();
    }
    if (names_.empty()) return false;
    at /= names_.front();
    names_.pop_front();
    return true;
  }

  void follow_link(const fs::path& real) {
    constexpr int kMostLinks = 40;
    std::error_code error;
    const fs::path target = fs::read_symlink(real, error);
    if (error || ++links_ > kMostLinks) throw FileError{error ? error.value() : ELOOP};
    at = at.parent_path();
    insert(target);
  }

  bool is_at_last_name() const { return names_.empty(); }

  fs::path destination() const {
    fs::path path = at;
    for (const fs::path& name : names_) path /= name;
    return path.lexically_normal();
  }

  fs::path at;

 private:
  void insert(const fs::path& path) {
    if (path.is_absolute()) at = "/";
    auto position = names_.begin();
    for (const fs::path& name : path.relative_path()) {
      if (!name.empty()) position = names_.insert(position, name) + 1;
    }
  }

  std::deque<fs::path> names_;
  int links_ = 0;
};

bool holds_too_much(const fs::path& folder) {
  static const std::vector<fs::path> kPrivate = [] {
    std::vector<fs::path> folders{kScratch};
    const passwd* const user = getpwuid(geteuid());
    for (const char* home : {std::getenv("HOME"), user ? user->pw_dir : nullptr}) {
      std::error_code absent;
      if (const fs::path real = fs::canonical(home ? home : "", absent); !absent) folders.push_back(real);
    }
    return folders;
  }();
  return std::ranges::any_of(kPrivate, [&](const fs::path& one) { return is_within(one, folder); });
}

}  // namespace

void SharedPaths::share(const fs::path& path) try {
  Walk walk("/", fs::absolute(path));
  while (walk.step()) {
    passages_.insert(walk.at);
    if (std::error_code absent; fs::is_symlink(walk.at, absent)) walk.follow_link(walk.at);
  }
  (holds_too_much(walk.at) ? shallow_folders_ : trees_).insert(walk.at);
} catch (const FileError&) {
  // A loop of links names nothing.
}

void SharedPaths::adopt(const Place& folder) {
  if (folder.access == Access::kFull && folder.real == folder.name && is_hidden(folder.name))
    trees_.insert(folder.name);
}

SharedPaths::Place SharedPaths::place_of(const fs::path& name) {
  Place unshared{name, name, passages_.contains(name) ? Access::kPassThrough : Access::kNone};
  fs::path below_scratch;
  for (fs::path path = name; path.has_filename(); path = path.parent_path()) {
    if (trees_.contains(path)) return {name, name, Access::kFull};
    if (path.filename() == ".git") return unshared;
    if (path.parent_path() == kScratch) below_scratch = path;
  }
  if (std::error_code absent; shallow_folders_.contains(name.parent_path()) &&
                              !name.filename().native().starts_with('.') &&
                              !fs::is_directory(fs::symlink_status(name, absent))) {
    return {name, name, Access::kFull};
  }
  if (!is_within(name, kScratch) || passages_.contains(below_scratch) || shallow_folders_.contains(kScratch))
    return unshared;
  if (!scratch_) scratch_.emplace();
  if (name == kScratch) return {name, scratch_->path(), Access::kPassThrough};
  return {name, scratch_->path() / name.lexically_relative(kScratch), Access::kFull};
}

SharedPaths::Place SharedPaths::find(const fs::path& folder, std::string_view typed, bool follow_last_link) {
  if (typed.empty() || typed.find('\0') != typed.npos) throw FileError{ENOENT};
  if (typed.size() >= PATH_MAX) throw FileError{ENAMETOOLONG};
  Walk walk(folder, typed);
  while (walk.step()) {
    const Place place = place_of(walk.at);
    const bool is_last = walk.is_at_last_name();
    if (place.access == Access::kNone)
      throw HiddenPath{is_hidden(walk.destination()) ? walk.destination() : walk.at};
    struct stat status {};
    if (lstat(place.real.c_str(), &status) != 0) {
      if (errno != ENOENT || !is_last) throw FileError{errno};
    } else if (S_ISLNK(status.st_mode)) {
      if (!is_last || follow_last_link) walk.follow_link(place.real);
    } else if (!S_ISDIR(status.st_mode)) {
      if (!S_ISREG(status.st_mode)) throw HiddenPath{walk.at};
      if (!is_last || typed.ends_with('/')) throw FileError{ENOTDIR};
    }
  }
  Place place = place_of(walk.at);
  if (place.access == Access::kNone) throw HiddenPath{walk.at};
  return place;
}

void SharedPaths::check_move(const Place& from, const Place& to) {
  const auto require_shared = [&](const fs::path& path) {
    try {
      if (const Place place = find("/", path.native(), true); place.access != Access::kFull)
        throw HiddenPath{place.name};
    } catch (const FileError&) {
      // It leads nowhere.
    }
  };
  std::error_code error, gone;
  if (fs::is_symlink(from.real, gone)) {
    require_shared(from.name);
    return require_shared(to.name.parent_path() / fs::read_symlink(from.real, gone));
  }
  for (fs::recursive_directory_iterator entry(from.real, error), end; entry != end; entry.increment(error)) {
    if (!entry->is_symlink(gone)) continue;
    const fs::path link = entry->path().lexically_relative(from.real);
    require_shared(from.name / link);
    // Its new folder does not exist yet.
    require_shared((to.name / link.parent_path() / fs::read_symlink(*entry, gone)).lexically_normal());
  }
}

std::vector<fs::path> SharedPaths::scratch_files() const {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(scratch_ ? scratch_->path() : "", error), end; entry != end;
       entry.increment(error)) {
    if (entry->is_regular_file(error))
      files.push_back(kScratch / entry->path().lexically_relative(scratch_->path()));
  }
  return files;
}

}  // namespace Accept
