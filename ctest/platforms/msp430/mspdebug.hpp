// One mspdebug process, which takes commands at its prompt.
#pragma once

#include <functional>

#include "boards/config.hpp"
#include "platforms/msp430/image.hpp"
#include "support/process.hpp"

namespace Accept::msp430 {

// Fails with a SetupError if it is not installed.
std::string find_mspdebug(const BoardConfig& board);

// It throws LinkError when a command fails or takes longer than the board's load_timeout.
class Mspdebug {
 public:
  // `arguments` end with the driver. `meanwhile` is called every few milliseconds of waiting.
  Mspdebug(const BoardConfig& board, const std::vector<std::string>& arguments,
           std::function<void()> meanwhile);
  ~Mspdebug();

  // Returns what the command printed.
  std::string ask(const std::string& command);

  // Gives a command such as `prog` a file with this content.
  void ask_with_file(const std::string& command, std::string_view content);

  void run();

  // Returns what has been printed since follow() last returned.
  std::string halt();
  bool is_running() const { return running_; }

  // Waits for output from a running program, and returns its whole lines.
  std::string follow(Deadline deadline);

  // Whether the last command reported an error.
  bool complained() const;

  std::uint16_t program_counter();

  // Has the runtime of a halted program report that it stopped at `pc`.
  void report_stop(const Runtime& runtime, Stop cause, std::uint16_t pc);

  // Has the runtime of a running program report a time-out.
  void end_as_overdue(const Runtime& runtime);

  int id() const { return process_->id(); }

 private:
  void send(const std::string& command);
  bool receive(Deadline deadline);
  void await(std::string_view words);
  std::uint16_t number_after(const std::string& command, std::string_view label);
  [[noreturn]] void report(std::string_view trouble) const;

  double patience_;
  std::function<void()> meanwhile_;
  Fd commands_, output_, errors_, file_;
  std::optional<Process> process_;
  std::string command_ = "start", received_;
  std::size_t earlier_errors_ = 0;  // In bytes.
  bool running_ = false;
};

}  // namespace Accept::msp430
