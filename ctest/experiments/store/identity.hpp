// What decides whether a stored run still stands for a program.
#pragma once

#include <map>

#include "experiments/store/environment.hpp"

namespace Accept::experiments {

struct Identity {
  std::string key;  // Covers all of the content that a run depends on.
  std::string elf_hash, design_hash, program_hash;
  std::string scorer_hash;  // The metric and what it reads, or eval.py.
  std::string scorer_key;   // Covers that, and how the script is run.
  std::shared_ptr<const Environment> environment;
  std::string inputs_hash;                    // Arguments and files.
  std::map<std::string, std::string> stamps;  // Of the files that the key was made from.

  // Fails if one of those has changed since, because a run would be stored under the wrong key.
  void require_unchanged() const;
};

// Remembers what programs have in common, so that a thousand variants cost little more than one.
class Identifier {
 public:
  // `testbed` is any text that tells apart the places whose times must not be mixed.
  Identity identify(const Description& description, Phase phase, std::string_view testbed);

 private:
  struct Files {
    std::string hashes;
    std::map<std::string, std::string> stamps;

    std::string add(const fs::path& file);
  };

  const Files& inputs(const Description& description);
  const Files& libraries(const fs::path& program);

  std::map<std::string, Files> inputs_, libraries_;
};

}  // namespace Accept::experiments
