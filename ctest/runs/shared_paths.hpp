// The part of the host's file system that a board may see. For the board, nothing else exists.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "support/files.hpp"

namespace Accept {

// What the program finds in errno.
struct FileError {
  int code;
};

// The path leads out of what is shared.
struct HiddenPath {
  fs::path path;
};

class SharedPaths {
 public:
  enum class Access {
    kNone,
    kPassThrough,  // It only leads to something that is shared.
    kFull,
  };

  struct Place {
    fs::path name;  // Absolute, and without symbolic links.
    fs::path real;  // The same, except in /tmp, which is a folder of this run's own.
    Access access;
  };

  // Shares all below the path but `.git`. Of the user's home and the folders that hold everyone's files, it
  // shares only the files that lie directly there and are not hidden.
  void share(const fs::path& path);

  // A folder that the program has made is its own, wherever that was.
  void adopt(const Place& folder);

  // Throws one of the above. It looks at nothing that is hidden, so the outcome tells nothing about that.
  Place find(const fs::path& folder, std::string_view typed, bool follow_last_link);

  // Throws HiddenPath if this would move a symbolic link that leads out of what is shared, before or after. A
  // later run whose argument has the link's new name would share what it leads to.
  void check_move(const Place& from, const Place& to);

  bool is_hidden(const fs::path& name) { return place_of(name).access == Access::kNone; }
  bool is_scratch(const fs::path& name) { return place_of(name).real != name; }

  // The files that are now in the run's /tmp, by the program's names for them.
  std::vector<fs::path> scratch_files() const;

 private:
  Place place_of(const fs::path& name);

  std::set<fs::path> trees_, shallow_folders_;
  std::set<fs::path> passages_{"/"};  // The folders and symbolic links on the way to those.
  std::optional<TemporaryFolder> scratch_;
};

}  // namespace Accept
