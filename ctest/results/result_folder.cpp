#include "results/result_folder.hpp"

#include <fcntl.h>

#include <ctime>

#include "results/owned_files.hpp"
#include "support/error.hpp"

namespace Accept {

fs::path stored_path_of(const fs::path& name) {
  const fs::path normal = name.lexically_normal();
  if (normal.is_absolute()) return fs::path(kOutsideFolder) / "root" / normal.relative_path();
  if (!normal.native().starts_with("../")) return kFilesFolder / normal;
  fs::path stored = kOutsideFolder;
  std::string_view rest = normal.native();
  for (; rest.starts_with("../"); rest.remove_prefix(3)) stored /= "up";
  // So that "../up/a" does not meet "../../a".
  const std::string_view first = rest.substr(0, rest.find('/'));
  const bool is_like_up = first.ends_with("up") && first.find_first_not_of('_') == first.size() - 2;
  return stored / fmt::format("{}{}", is_like_up ? "_" : "", rest);
}

void clear_result_folder(const fs::path& folder) { OwnedFiles(folder).remove_all_but({}); }

void save_result(const fs::path& folder, const Result& result) {
  OwnedFiles owned(folder);
  if (result.roi_seconds) owned.write(kTimeFile, fmt::format("{:.9f}\n", *result.roi_seconds));
  owned.write(kResultFile, to_json_text(result));
}

Result load_result(const fs::path& folder) { return result_from_json_text(read_file(folder / kResultFile)); }

fs::path save_serial_log(const fs::path& folder, std::string_view name, std::string_view bytes) {
  fs::create_directories(folder);
  for (std::time_t time = std::time(nullptr);; ++time) {
    std::tm local{};
    char stamp[32];
    std::strftime(stamp, sizeof stamp, "%y_%m_%d_%H_%M_%S", localtime_r(&time, &local));
    fs::path path = folder / fmt::format("minicom_{}_{}.txt", stamp, name);
    Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file) {
      write_and_close(std::move(file), bytes, path);
      return path;
    }
    if (errno != EEXIST) fail("cannot write {}: {}", path.native(), std::strerror(errno));
  }
}

}  // namespace Accept
