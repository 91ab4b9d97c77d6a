// Runs projects/file-steps, which is built once for each platform.
#pragma once

#include <map>

#include "support/catch.hpp"
#include "support/project.hpp"

namespace Accept::tests {

using Words = std::vector<std::string>;

inline const Project& steps_project(const std::string& platform) {
  static std::map<std::string, Project> projects;
  const auto [entry, is_new] = projects.try_emplace(platform, "file steps", platform);
  const Project& project = entry->second;
  if (is_new) {
    project.copy("file-steps");
    REQUIRE_RUNS(project.configure());
    REQUIRE_RUNS(project.build());
  }
  return project;
}

// A user in an empty folder.
struct Steps {
  explicit Steps(const std::string& platform)
      : program(steps_project(platform).binary / "steps"), here(fresh_folder("steps") / "here") {
    fs::create_directory(here);
  }

  Words command(const Words& steps, const Words& options) const {
    Words words{accept_program(), "run", program};
    words.insert(words.end(), options.begin(), options.end());
    words.emplace_back("--");
    words.insert(words.end(), steps.begin(), steps.end());
    return words;
  }

  Ran operator()(const Words& steps, const Words& options = {}) const {
    return run({command(steps, options), here});
  }

  // The script gets the command as "$@".
  Ran in_shell(const std::string& script, const Words& steps, const Words& options = {}) const {
    Words words = command(steps, options);
    words.insert(words.begin(), {"sh", "-c", script, "sh"});
    return run({words, here});
  }

  std::string read(const fs::path& file) const { return has(file) ? read_file(here / file) : "(absent)"; }
  void write(const fs::path& file, std::string_view text) const { write_file(here / file, text); }
  bool has(const fs::path& file) const { return is_taken(here / file); }

  fs::path program, here;
};

}  // namespace Accept::tests
