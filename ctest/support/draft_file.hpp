#pragma once

#include "support/files.hpp"

namespace Accept {

// A file that is written piece by piece, and takes the place of `path` only on commit(). Until then it has no
// name if the file system allows that, so that even a killed process leaves nothing behind.
class DraftFile {
 public:
  explicit DraftFile(const fs::path& path);
  DraftFile(const DraftFile&) = delete;
  ~DraftFile();

  void write(std::string_view bytes) const;
  void commit();

  // For reading back what was written.
  int descriptor() const { return file_.get(); }

 private:
  [[noreturn]] void report_failure() const;

  fs::path path_, temporary_path_;
  Fd file_;
  bool is_named_ = false;
};

}  // namespace Accept
