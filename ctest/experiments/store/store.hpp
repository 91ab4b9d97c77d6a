// The runs that a build folder remembers. docs/formats.md describes the layout.
//
// No file has two writers, and nothing is ever overwritten, so the store needs no lock on NFS and a writer
// may die at any moment.
#pragma once

#include <functional>

#include "support/files.hpp"

namespace Accept::experiments {

// A folder of append-only files of lines, one file for each process that has written.
class Journal {
 public:
  explicit Journal(fs::path folder) : folder_(std::move(folder)) {}

  // `line` ends with a newline.
  void append(const std::string& writer, std::string_view line) const;

  // Every whole line, of one writer or of all.
  void read(const std::function<void(std::string_view)>& take, const std::string& writer = "") const;

 private:
  fs::path folder_;
};

// A name that no other process has, on any machine. Later ones sort later.
std::string new_writer_name();

// That of this process.
const std::string& own_writer_name();

class Store {
 public:
  explicit Store(const fs::path& build_folder) : root_(build_folder / "experiment" / "v1") {}

  const fs::path& root() const { return root_; }
  fs::path scratch() const { return root_ / "scratch"; }
  fs::path outputs(const std::string& hash) const { return root_ / "outputs" / hash; }

  Journal runs(const std::string& key) const { return Journal(root_ / "runs" / key); }
  Journal scores(const std::string& key, const std::string& scorer) const {
    return Journal(root_ / "runs" / key / scorer);
  }

  // Takes the result folder, unless there is one with the same content already. Returns its hash.
  std::string keep_outputs(const fs::path& folder) const;

  // Nothing is synced to disk, so a power cut can leave outputs short. Such a folder is removed, and this
  // fails.
  void require_intact(const std::string& hash) const;

  // The files and folders that hold a key's runs and scores.
  std::vector<fs::path> entries(const std::string& key) const;

 private:
  fs::path root_;
};

}  // namespace Accept::experiments
