#include "lab/serial_line.hpp"

#include <asm/termbits.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/error.hpp"

namespace Accept::lab {

void SerialLine::plug_in() {
  master_ = open_file("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK);
  char name[64];
  checked(unlockpt(master_.get()), "unlock a pty");
  ptsname_r(master_.get(), name, sizeof name);
  slaves_.push_back(open_file(name, O_RDWR | O_NOCTTY));
  // As a port starts out: slow, and with the translations that a reader must turn off. But with no echo.
  termios2 settings{};
  ioctl(master_.get(), TCGETS2, &settings);
  settings.c_lflag &= ~ECHO;
  ioctl(master_.get(), TCSETS2, &settings);
  fs::create_symlink(name, link_);
}

void SerialLine::unplug() {
  fs::remove(link_);
  master_ = {};
  discard();
}

double SerialLine::baud() const {
  termios2 settings{};
  ioctl(master_.get(), TCGETS2, &settings);
  return settings.c_ospeed;
}

void SerialLine::send(std::string_view bytes) {
  if (!is_plugged_in()) return;
  if (is_idle()) sent_until_ = std::max(sent_until_, after(-0.002));  // The UART's FIFO bridges short gaps.
  waiting_ += bytes;
}

void SerialLine::flush(bool paced) {
  if (is_idle()) return;
  const double seconds_per_byte = paced ? 10 / baud() : 0;
  const auto due =
      paced ? static_cast<std::size_t>(seconds_since(sent_until_) / seconds_per_byte) : waiting_.size();
  const ssize_t sent =
      std::max<ssize_t>(write(master_.get(), waiting_.data(), std::min(due, waiting_.size())), 0);
  waiting_.erase(0, sent);
  sent_until_ = after(static_cast<double>(sent) * seconds_per_byte, sent_until_);
}

}  // namespace Accept::lab
