// A USB serial adapter: a pty, with a symbolic link to it as udev would make.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace Accept::lab {

class SerialLine {
 public:
  explicit SerialLine(fs::path link) : link_(std::move(link)) {}

  // Each time, the link leads to a new pty.
  void plug_in();
  void unplug();
  bool is_plugged_in() const { return static_cast<bool>(master_); }

  // The rate that the port's reader has set.
  double baud() const;

  // A pty holds little, so bytes wait here for flush().
  void send(std::string_view bytes);
  void discard() { waiting_.clear(); }
  bool is_idle() const { return waiting_.empty(); }

  // With `paced`, no faster than the port's rate allows.
  void flush(bool paced);
  int fd() const { return master_.get(); }

 private:
  fs::path link_;
  Fd master_;
  std::vector<Fd> slaves_;  // Old ones too, so that no other pty gets their names.
  std::string waiting_;
  Deadline sent_until_;
};

}  // namespace Accept::lab
