#include "results/result.hpp"

#include <fcntl.h>

#include <algorithm>
#include <ctime>

#include "support/error.hpp"
#include "support/json.hpp"

namespace Accept {
namespace {

constexpr int kResultFormat = 1;
constexpr std::string_view kStatusNames[] = {"passed",  "failed",    "crashed",
                                             "timeout", "rig-error", "skipped"};

void result_fields(auto field, auto& result) {
  field("name", result.name);
  field("benchmark", result.benchmark);
  field("backend", result.backend);
  field("platform", result.platform);
  field("board", result.board);
  field("model", result.model);
  field("emulated", result.emulated);
  field("reason", result.reason);
  field("backtrace", result.backtrace);
  field("exit_code", result.exit_code);
  field("roi_seconds", result.roi_seconds);
  field("waited_seconds", result.waited_seconds);
  field("regions", result.regions);
  field("counters", result.counters);
  field("metric", result.metric);
  field("error", result.error);
  field("max_error", result.max_error);
  field("speedup", result.speedup);
  field("elf_hash", result.elf_hash);
  field("bitstream_hash", result.bitstream_hash);
  field("started", result.started);
  field("ended", result.ended);
  field("logs", result.logs);
}

}  // namespace

std::string_view name_of(Status status) { return kStatusNames[static_cast<int>(status)]; }

std::string to_json_text(const Result& result) {
  Json json{{"format", kResultFormat}, {"status", name_of(result.status)}};
  result_fields(JsonWriter{json}, result);
  if (!result.error) json.erase("error");
  return json_text(json);
}

Result result_from_json_text(std::string_view text) {
  const Json json = Json::parse(text);
  if (json.at("format") != kResultFormat)
    fail("a result has format {}, from a newer Accept", json["format"].dump());
  const auto* const status = std::ranges::find(kStatusNames, json.at("status").get<std::string>());
  if (status == std::end(kStatusNames)) fail("a result has the unknown status {}", json["status"].dump());
  Result result;
  result.status = static_cast<Status>(status - kStatusNames);
  result_fields(JsonReader{json}, result);
  return result;
}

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
