// The unit of work for a board. It names no file, so it can cross to another machine.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace Accept {

struct InputFile {
  std::string path;                  // As the program opens it, without "." or inner "..".
  std::optional<std::string> bytes;  // Nothing for a folder.

  void serialize(auto& archive) { archive(path, bytes); }
};

struct Job {
  std::string elf;
  std::vector<std::string> argv;
  std::vector<InputFile> files;
  std::optional<std::string> data;
  std::string standard_input;
  double timeout = 0;

  std::string board;      // A name or a model; empty for any.
  std::string bitstream;  // The file as it is, since an open board seldom needs it unpacked.
  std::string bitstream_name;
  std::string ps7_init;  // Takes the place of the archive's, and of the board's.
  bool needs_bitstream = false;

  std::string cosimulator;  // On the emulator, a program that models hardware beside it.
  std::string skip_emulated;

  // How the run ends if the ELF lacks our runtime.
  std::string until;
  double silence = 0;

  void serialize(auto& archive) {
    archive(elf, argv, files, data, standard_input, timeout, board, bitstream, bitstream_name, ps7_init,
            needs_bitstream, cosimulator, skip_emulated, until, silence);
  }
};

struct Capture {
  enum class Kind {
    kEnded,     // `serial` holds a whole, verified run.
    kSilent,    // The program started, and not even its deadline got a last line out of it.
    kRigError,  // The rest have a `problem`.
    kRefused,   // The job cannot run on this board, which was not touched.
    kSkipped,
    kBusy,  // Another process holds the board. A pool never returns this.
  };

  Kind kind = Kind::kRigError;
  std::string problem;
  std::string board;
  std::string model;
  bool emulated = false;
  std::uint64_t token = 0;  // 0 if the ELF lacks our runtime, so that `serial` is plain text.
  std::string serial;
  std::vector<std::string> failed_attempts;  // Their serial bytes.
  double started = 0;
  double ended = 0;

  void serialize(auto& archive) {
    archive(kind, problem, board, model, emulated, token, serial, failed_attempts, started, ended);
  }
};

// How a run keeps its caller informed.
struct Listener {
  std::function<void(std::string_view)> text;  // Console text as it arrives, if wanted.
  std::function<void(std::string_view)> note = [](std::string_view) {};  // Waiting, and recovery.
  std::function<bool()> cancelled = [] { return false; };
};

// Thrown out of a run once its listener says that it is cancelled.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

// Something that runs jobs: a board, a pool of them, or either in another process.
class Rig {
 public:
  virtual ~Rig() = default;
  virtual Capture run(const Job& job, const Listener& listener) = 0;
};

}  // namespace Accept
