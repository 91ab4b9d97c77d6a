#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "cli/commands.hpp"
#include "results/old_log.hpp"
#include "support/draft_file.hpp"
#include "support/error.hpp"

namespace Accept {
namespace {

struct SplitOptions {
  std::string log;
  double clock_hz = kOldCounterHz;
  std::string folder = ".";
};

// A log is read more than once. So what comes from a pipe is kept, on the disk that the output goes to.
class LogFile {
 public:
  LogFile(const fs::path& path, const fs::path& output) : path_(path), file_(open_file(path, O_RDONLY)) {
    if (fs::is_directory(path)) fail("{} is a folder, not a file", path.native());
    if (fs::is_character_file(path) && !isatty(file_.get()) && !read_some(file_.get()).empty())
      fail("{} is a device, not a log", path.native());
    fs::create_directories(output.parent_path());
    if (lseek(file_.get(), 0, SEEK_CUR) >= 0) return;
    copy_.emplace(output);
    for (std::string_view piece; !(piece = bytes_read(read(file_.get(), buffer_, sizeof buffer_))).empty();)
      copy_->write(piece);
  }

  std::string_view piece_at(std::uint64_t offset) {
    return bytes_read(pread(copy_ ? copy_->descriptor() : file_.get(), buffer_, sizeof buffer_,
                            static_cast<off_t>(offset)));
  }

 private:
  std::string_view bytes_read(ssize_t size) const {
    if (size < 0) fail("cannot read {}: {}", path_.native(), std::strerror(errno));
    return {buffer_, static_cast<std::size_t>(size)};
  }

  fs::path path_;
  Fd file_;
  std::optional<DraftFile> copy_;
  char buffer_[kLogPieceSize]{};
};

void check_replaceable(const fs::path& file, const fs::path& log) {
  if (std::error_code absent; fs::equivalent(log, file, absent))
    fail("the log is {} itself, and would be lost. Choose another folder with -o.", file.native());
  if (fs::exists(file) && !fs::is_regular_file(file))
    fail("{} is not a plain file, so it is not replaced. Choose another folder with -o.", file.native());
}

// Only one that holds just what we would have written may be removed.
void check_time_file_is_ours(const fs::path& file) {
  constexpr std::uint64_t kLongestTime = 64;
  if (!fs::exists(file)) return;
  if (!fs::is_symlink(file) && fs::file_size(file) <= kLongestTime) {
    const std::string text = read_file(file);
    if (text == fmt::format("{:.9f}\n", std::strtod(text.c_str(), nullptr))) return;
  }
  fail(
      "the log has no time, and {} would pass for its time. Accept did not write that file, so move it, or "
      "choose another folder with -o.",
      file.native());
}

void split_log_file(const SplitOptions& options) {
  const fs::path folder = options.folder.empty() ? "." : options.folder;
  const fs::path output_file = folder / "output.txt", time_file = folder / kTimeFile;
  LogFile log(options.log, output_file);
  for (const fs::path& file : {output_file, time_file}) check_replaceable(file, options.log);

  DraftFile output(output_file);
  const LogTime time = split_log([&](std::uint64_t offset) { return log.piece_at(offset); }, options.clock_hz,
                                 [&](std::string_view text) { output.write(text); });
  std::string summary = fmt::format("The log has no ACCEPT-TIME line, so there is no {}.\n", kTimeFile);
  if (time.seconds) {
    DraftFile seconds(time_file);
    seconds.write(fmt::format("{:.9f}\n", *time.seconds));
    output.commit();
    seconds.commit();
    summary =
        fmt::format("{:.9f} s in {} region{}\n", *time.seconds, time.regions, time.regions == 1 ? "" : "s");
  } else {
    check_time_file_is_ours(time_file);
    output.commit();
    fs::remove(time_file);
  }
  write_or_fail(STDOUT_FILENO, summary, "to standard output");
}

}  // namespace

void add_split_command(CLI::App& app) {
  const auto options = std::make_shared<SplitOptions>();
  CLI::App* const command =
      app.add_subcommand("split", "Turn a minicom log into output.txt and accept_time.txt");
  command->add_option("log", options->log, "The serial log")->required();
  command->add_option("--clock", options->clock_hz, "The tick counter's rate in Hz (default 111111111)")
      ->check(CLI::Range(1.0, 1e12));
  command->add_option("-o,--output", options->folder, "The folder to write in (default: this one)");
  command->callback([options] { split_log_file(*options); });
}

}  // namespace Accept
