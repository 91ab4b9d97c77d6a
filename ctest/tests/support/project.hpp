// Using Accept as a user does: commands, and projects built against the installed package.
#pragma once

#include <functional>

#include "results/result_folder.hpp"
#include "support/process.hpp"

namespace Accept::tests {

fs::path source_folder();
fs::path build_folder();
fs::path accept_program();

// Needs the fixture accept.installed.
fs::path prefix();

// A test of projects/programs, built for the Zynq. Its first argument must be its name.
// Needs the fixture accept.programs.
fs::path zynq_program(const std::string& name);

// An empty folder, with a space in its path, that is kept for a look after a failure.
fs::path fresh_folder(const std::string& name);

struct Ran {
  int status;          // 128 + the number for a signal, and -1 if it had to be stopped.
  std::string output;  // Both streams.
};
Ran run(Command command, double timeout_seconds = 600);

bool eventually(const std::function<bool()>& condition, double seconds = 30);

// Live processes whose environment has this "NAME=value". Give one to a command to find all that it leaves.
std::vector<int> processes_with(const std::string& variable);

// Ends the whole test program as skipped.
[[noreturn]] void skip(std::string_view reason);

// A user's project in a fresh folder. `platform` is "host", "zynq" or "zynq-clang".
class Project {
 public:
  Project(const std::string& name, std::string platform);

  void copy(const fs::path& folder) const;  // Relative to ctest/tests/projects.
  void write(const fs::path& file, std::string_view text) const;

  // Writes CMakeLists.txt: a C project that finds Accept, and then these lines.
  void write_lists(std::string_view lines) const;

  Ran configure(const std::vector<std::string>& options = {}) const;
  Ran build(const std::string& target = "all") const;
  Ran ctest(const std::vector<std::string>& options = {},
            const std::vector<std::string>& environment = {}) const;

  Result result(const std::string& test) const { return load_result(binary / "results" / test); }
  std::string console(const std::string& test) const {
    return read_file(binary / "results" / test / kConsoleFile);
  }

  const fs::path source, binary;

 private:
  std::string platform_;
};

}  // namespace Accept::tests

// Shows the command's output if it fails.
#define REQUIRE_RUNS(...)                          \
  do {                                             \
    const ::Accept::tests::Ran ran_ = __VA_ARGS__; \
    INFO(ran_.output);                             \
    REQUIRE(ran_.status == 0);                     \
  } while (false)
