// The programs of projects/msp430, which the fixture accept.msp430-programs builds.
#pragma once

#include "support/catch.hpp"
#include "support/project.hpp"

namespace Accept::tests {

inline fs::path msp430_build() { return prefix().parent_path() / "msp430 programs"; }

struct Outcome : Result {
  std::string console;
};

// `words` follow the program's name on the command line of `accept run`.
inline Outcome run_msp430(const fs::path& folder, const std::string& program,
                          std::vector<std::string> words = {},
                          const std::vector<std::string>& environment = {}) {
  words.insert(words.begin(), {accept_program(), "run", msp430_build() / program, "-o", folder});
  const Ran ran = run({words, {}, environment});
  INFO(ran.output);
  REQUIRE(fs::exists(folder / kConsoleFile));
  return {load_result(folder), read_file(folder / kConsoleFile)};
}

}  // namespace Accept::tests
