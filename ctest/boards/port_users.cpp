#include "boards/port_users.hpp"

#include <unistd.h>

#include "boards/parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

// As far as it can be read: processes come and go, and most belong to others.
std::vector<fs::path> readable_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry); entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

// Empty once it has ended.
std::string name_of_process(const fs::path& process) try {
  return std::string(trimmed(read_file(process / "comm")));
} catch (const std::runtime_error&) {
  return "";
}

bool reads_device(const fs::path& process, const fs::path& device) {
  bool has_device = false, has_pty_master = false;
  for (const fs::path& descriptor : readable_entries(process / "fd")) {
    std::error_code closed;
    const fs::path file = fs::read_symlink(descriptor, closed);
    has_device = has_device || file == device;
    has_pty_master = has_pty_master || file.filename() == "ptmx";
  }
  // Whoever makes a pty, as a bridge to a remote port does, keeps both of its ends open.
  return has_device && !(has_pty_master && device.parent_path() == "/dev/pts");
}

// The process that the UUCP lock file names, as minicom and cu write it.
fs::path lock_file_owner(const fs::path& device) try {
  constexpr std::uint64_t kLargestLockFile = 4096;
  const fs::path file = "/var/lock/LCK.." + device.filename().native();
  if (!fs::is_regular_file(file)) return {};
  return fmt::format("/proc/{}", std::strtol(read_file(file, kLargestLockFile).c_str(), nullptr, 10));
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

void refuse_other_port_users(const std::string& port) {
  std::error_code absent;
  const fs::path device = fs::canonical(port, absent), owner = lock_file_owner(device);
  if (absent) return;
  // Another `accept` opens the port only to look at its lock.
  const std::string own_name = name_of_process("/proc/self"), own_id = std::to_string(getpid());
  for (const fs::path& process : readable_entries("/proc")) {
    const std::string id = process.filename();
    if (id.find_first_not_of("0123456789") != id.npos || id == own_id) continue;
    if (process != owner && !reads_device(process, device)) continue;
    if (const std::string name = name_of_process(process); !name.empty() && name != own_name) {
      fail<SetupError>(
          "{} (process {}) has the serial port {} open, and would take bytes from the run. Close it.", name,
          id, port);
    }
  }
}

}  // namespace Accept
