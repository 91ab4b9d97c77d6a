#include "support/draft_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "support/error.hpp"

namespace Accept {

DraftFile::DraftFile(const fs::path& path)
    : path_(path),
      temporary_path_(fmt::format("{}.{:08x}.tmp", path.native(), std::random_device()())),
      file_(open(fs::absolute(path).parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666)) {
  if (file_) return;
  file_ = Fd(open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666));
  if (!file_) report_failure();
  is_named_ = true;
}

DraftFile::~DraftFile() {
  if (is_named_) unlink(temporary_path_.c_str());
}

void DraftFile::write(std::string_view bytes) const { write_or_fail(file_.get(), bytes, path_.native()); }

void DraftFile::commit() {
  // NFS reports a failed write only on close.
  if (close(dup(file_.get())) != 0) report_failure();
  if (!is_named_ && linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", file_.get()).c_str(), AT_FDCWD,
                           temporary_path_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    report_failure();
  }
  is_named_ = true;
  if (rename(temporary_path_.c_str(), path_.c_str()) != 0) report_failure();
  is_named_ = false;
}

void DraftFile::report_failure() const { fail("cannot write {}: {}", path_.native(), std::strerror(errno)); }

}  // namespace Accept
