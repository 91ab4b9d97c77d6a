// Where a host program runs. It works on copies of its inputs, as on a board, so it cannot harm the
// originals.
#pragma once

#include <map>

#include "runs/file_notes.hpp"
#include "runs/platform.hpp"

namespace Accept {

// It serves any number of runs on the same inputs, and copies again only what a run has changed.
class WorkingFolder {
 public:
  WorkingFolder(const fs::path& root, const std::vector<InputEntry>& inputs);
  WorkingFolder(const WorkingFolder&) = delete;
  ~WorkingFolder();

  const fs::path& root() const { return root_; }
  const fs::path& path() const { return path_; }
  std::uint64_t bytes_copied() const { return bytes_copied_; }

  // Before each run, and after it.
  void lay_out_inputs();
  void move_written_files(const fs::path& result_folder, FileNotes& notes);

 private:
  struct Entry {
    fs::path source;  // Empty for a folder.
    std::string stamp{};
    bool intact = false;
  };

  fs::path root_, path_;
  std::map<std::string, Entry> entries_;  // By path, so each comes after its folder.
  std::uint64_t bytes_copied_ = 0;
};

}  // namespace Accept
