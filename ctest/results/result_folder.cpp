#include "results/result_folder.hpp"

#include <fcntl.h>

#include <ctime>

#include "support/error.hpp"

namespace Accept {

void clear_result_folder(const fs::path& folder) {
  if (fs::create_directories(folder)) return;
  for (const char* name : {kResultFile, kConsoleFile, kTimeFile, kRegionEndsFile})
    fs::remove_all(folder / name);
  // Removing a folder can wait for the disk, and take longer than a short run. So this one is only emptied.
  const fs::path files = folder / kFilesFolder;
  if (fs::is_directory(fs::symlink_status(files))) {
    for (const fs::directory_entry& entry : fs::directory_iterator(files)) fs::remove_all(entry);
  } else {
    fs::remove(files);
  }
}

void save_result(const fs::path& folder, const Result& result) {
  if (result.roi_seconds) write_file(folder / kTimeFile, fmt::format("{:.9f}\n", *result.roi_seconds));
  replace_file(folder / kResultFile, to_json_text(result));
}

Result load_result(const fs::path& folder) { return result_from_json_text(read_file(folder / kResultFile)); }

fs::path save_serial_log(const fs::path& folder, std::string_view name, std::string_view bytes) {
  fs::create_directories(folder);
  for (std::time_t time = std::time(nullptr);; ++time) {
    std::tm local{};
    char stamp[32];
    std::strftime(stamp, sizeof stamp, "%y_%m_%d_%H_%M_%S", localtime_r(&time, &local));
    fs::path path = folder / fmt::format("minicom_{}_{}.txt", stamp, name);
    const Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file && write_all(file.get(), bytes)) return path;
    if (errno != EEXIST) fail("cannot write {}: {}", path.native(), std::strerror(errno));
  }
}

}  // namespace Accept
