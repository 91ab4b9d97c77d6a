// The files and folders that a program's arguments name.
#pragma once

#include "runs/execute.hpp"
#include "runs/file_notes.hpp"
#include "support/file_watch.hpp"

namespace Accept {

// Each argument, and also what follows the "=" in such as --out=a.txt.
std::vector<std::string> words_in_arguments(const std::vector<std::string>& arguments);

// Those as paths without "." or inner "..". One with no name of its own, such as "/" or "..", is passed over.
std::vector<fs::path> paths_in_arguments(const std::vector<std::string>& arguments);

// The host's folders that a board needs, empty, to write to the absolute ones. Each comes after its parent.
std::vector<fs::path> folders_for_arguments(const std::vector<std::string>& arguments);

// The files that a host program writes to the absolute paths among its arguments. A benchmark and its
// variants all write the same ones, so their runs take turns: each holds this from before it starts until it
// has its copies.
class AbsoluteOutputs {
 public:
  AbsoluteOutputs(const Description& description, const RunOptions& options);

  // Also those that the program was seen to replace, except in a cache.
  void add_replaced(const FileUses& uses);

  std::vector<fs::path> written() const;
  void copy_to(const fs::path& result_folder, FileNotes& notes) const;

 private:
  fs::path lock_file_of(const fs::path& path) const;

  fs::path build_folder_;
  std::map<fs::path, std::string> stamps_;
  std::vector<Fd> locks_;
};

}  // namespace Accept
