#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "host/handover.hpp"
#include "results/backtrace.hpp"
#include "runs/platforms.hpp"
#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

constexpr std::uint64_t kMostConsoleBytes = 1 << 30;

// The program works on copies of its inputs, as on a board, so it cannot harm the originals.
class WorkingFolder {
 public:
  WorkingFolder(const fs::path& result_folder, const std::vector<InputEntry>& inputs)
      : root_(result_folder / ".work"), path_(root_ / "_") {
    // Deep enough for inputs such as "../../images/a.pgm".
    std::ptrdiff_t depth = 0;
    for (const InputEntry& input : inputs) depth = std::max(depth, std::ranges::count(input.name, ".."));
    while (depth-- > 1) path_ /= "_";
    fs::remove_all(root_);
    fs::create_directories(path_);
    for (const InputEntry& input : inputs) {
      if (input.name.is_absolute()) continue;
      const fs::path copy = (path_ / input.name).lexically_normal();
      if (input.source.empty()) {
        fs::create_directories(copy);
        continue;
      }
      fs::copy_file(input.source, copy, fs::copy_options::overwrite_existing);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
      fs::last_write_time(copy, untouched_);
      copies_.push_back(copy);
    }
  }
  WorkingFolder(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }

  const fs::path& path() const { return path_; }

  void move_written_files(const fs::path& destination) const {
    std::error_code absent;
    for (const fs::path& copy : copies_) {
      if (fs::last_write_time(copy, absent) == untouched_) fs::remove(copy);
    }
    const std::vector<fs::directory_entry> entries(fs::recursive_directory_iterator(path_, absent), {});
    for (const fs::directory_entry& entry : entries) {
      if (entry.is_symlink() || !entry.is_regular_file()) continue;
      const fs::path moved = destination / entry.path().lexically_relative(path_);
      fs::create_directories(moved.parent_path());
      fs::rename(entry, moved);
    }
  }

 private:
  fs::path root_, path_;
  std::vector<fs::path> copies_;
  fs::file_time_type untouched_ =
      std::chrono::floor<std::chrono::hours>(fs::file_time_type::clock::now() - std::chrono::hours(2));
};

// Nothing if it had to be stopped.
std::optional<int> await_program(Process& process, double timeout, const fs::path& console,
                                 const Listener& listener) {
  const Fd shown = listener.text ? open_file(console, O_RDONLY) : Fd();
  const auto show_new_text = [&] {
    for (std::string text; shown && !(text = read_some(shown.get())).empty();) listener.text(text);
  };
  const Deadline deadline = timeout > 0 ? after(timeout) : Deadline::max();
  std::optional<int> status;
  while (!(status = process.wait(std::min(deadline, after(kGlanceSeconds))))) {
    if (listener.cancelled()) throw Cancelled();
    if (is_past(deadline) || fs::file_size(console) > kMostConsoleBytes) {
      process.signal(handover::kDeadlineSignal);
      process.wait(after(1));
      break;
    }
    show_new_text();
  }
  show_new_text();
  return status;
}

}  // namespace

void run_on_host(const Description& description, const RunOptions& options, Result& result) {
  const fs::path folder = fs::absolute(options.folder), &data_file = description.data_for(options.phase);
  const WorkingFolder working(folder, list_inputs(description));
  const Fd console = open_file(folder / kConsoleFile, O_WRONLY | O_CREAT | O_APPEND), wire = memory_file();
  const Fd input =
      open_file(description.standard_input.empty() ? "/dev/null" : description.standard_input, O_RDONLY);
  const Fd data = data_file.empty() ? Fd() : open_file(data_file, O_RDONLY);

  Command command{description.args_for(options.phase), working.path()};
  command.arguments.insert(command.arguments.begin(), description.program);
  command.environment = {
      fmt::format("{}={}", handover::kVariable, data ? handover::kWithData : handover::kWithoutData)};
  command.descriptors = {
      {0, input.get()}, {1, console.get()}, {2, console.get()}, {handover::kWireFd, wire.get()}};
  if (data) command.descriptors.push_back({handover::kDataFd, data.get()});

  result.board = "host";
  result.elf_hash = hash_of(read_file(description.program));
  result.started = unix_time();
  std::optional<int> status;
  {
    Process process(command);
    status = await_program(process, description.timeout, folder / kConsoleFile, options.listener);
  }
  result.ended = unix_time();
  working.move_written_files(folder / kFilesFolder);

  // The operating system knows best how the program ended, short of the reason for a failure.
  Transcript transcript = decode(handover::kToken, read_all(wire.get()));
  if (!status) {
    transcript.ending = Transcript::Ending::kTimeout;
  } else if (WIFSIGNALED(*status)) {
    transcript.ending = Transcript::Ending::kFault;
    transcript.reason = fmt::format("{} (signal {})", strsignal(WTERMSIG(*status)), WTERMSIG(*status));
  } else {
    transcript.ending = transcript.ending.value_or(Transcript::Ending::kExit);
    transcript.exit_code = WEXITSTATUS(*status);
  }
  take_transcript(transcript, description, result);
  if (!status && fs::file_size(folder / kConsoleFile) > kMostConsoleBytes) {
    result.reason =
        fmt::format("the program was stopped after it printed {}", format_bytes(kMostConsoleBytes));
  }
  result.backtrace = host_backtrace(description.program, transcript.stack);
}

}  // namespace Accept
