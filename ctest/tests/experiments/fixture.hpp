// A user's project of programs made from projects/experiment/work.c, and experiments on it.
#pragma once

#include <fmt/core.h>

#include "experiments/findings/findings.hpp"
#include "support/catch.hpp"
#include "support/project.hpp"
#include "support/text.hpp"

namespace Accept::tests {

using experiments::Findings;
using experiments::Run;
using experiments::Series;

using Words = std::vector<std::string>;
using Counts = std::map<std::string, int>;

class Subject : public Project {
 public:
  Subject(const std::string& name, const std::string& platform, std::string_view lists);

  Command command(const Words& options, Words environment = {}) const;
  Ran exp(const Words& options, const Words& environment = {}) const {
    return run(command(options, environment));
  }

  // The lines that programs have left since the last call, and how many each program left.
  Words take_marks() const;
  Counts count_marks() const;

  Findings findings() const { return experiments::load_findings(binary); }
  Series series(const std::string& name, const std::string& phase = "training") const;

  const fs::path marks = source.parent_path() / "marks.txt";
};

// Each series has each of its repetitions once, and each passed.
void check_complete(const Findings& findings, int repetitions, int test_repetitions);

// No board was held by two runs at once. Returns the boards that were used.
Words check_one_run_at_a_time(const Findings& findings);

// Two emulators with names that no other test uses. `more` is added to the file.
fs::path write_two_boards(const Project& project, std::string_view more = "");

}  // namespace Accept::tests
