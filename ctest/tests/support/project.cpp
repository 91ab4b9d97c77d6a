#include "support/project.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <fstream>
#include <thread>

namespace Accept::tests {
namespace {

std::vector<std::string> operator+(std::vector<std::string> words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

}  // namespace

fs::path source_folder() { return ACCEPT_SOURCE_FOLDER; }
fs::path build_folder() { return ACCEPT_BUILD_FOLDER; }
fs::path accept_program() { return build_folder() / "bin/accept"; }
fs::path prefix() { return fs::path(ACCEPT_WORK_FOLDER) / "the prefix"; }
fs::path zynq_program(const std::string& name) {
  return fs::path(ACCEPT_WORK_FOLDER) / "zynq programs" / name;
}

fs::path fresh_folder(const std::string& name) {
  fs::path folder = fs::path(ACCEPT_WORK_FOLDER) / name;
  fs::remove_all(folder);
  fs::create_directories(folder);
  return folder;
}

Ran run(Command command, double timeout_seconds) {
  const Fd output = memory_file();
  command.descriptors.insert(command.descriptors.begin(), {{1, output.get()}, {2, output.get()}});
  const std::optional<int> status = Process(command).wait(after(timeout_seconds));
  return {!status              ? -1
          : WIFEXITED(*status) ? WEXITSTATUS(*status)
                               : 128 + WTERMSIG(*status),
          read_all(output.get())};
}

bool eventually(const std::function<bool()>& condition, double seconds) {
  for (const Deadline deadline = after(seconds); !condition(); std::this_thread::sleep_until(after(0.01))) {
    if (is_past(deadline)) return false;
  }
  return true;
}

std::vector<int> processes_with(const std::string& variable) {
  std::vector<int> found;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const int pid = std::atoi(entry.path().filename().c_str());
    std::ifstream environment(entry.path() / "environ");
    for (std::string line; pid > 0 && std::getline(environment, line, '\0');) {
      if (line == variable) found.push_back(pid);
    }
  }
  return found;
}

void skip(std::string_view reason) {
  fmt::print("Skipped: {}\n", reason);
  std::exit(77);
}

Project::Project(const std::string& name, std::string platform)
    : source(fresh_folder(name + " " + platform) / "my source"),
      binary(source.parent_path() / "my build"),
      platform_(std::move(platform)) {
  fs::create_directories(source);
}

void Project::copy(const fs::path& folder) const {
  fs::copy(source_folder() / "ctest/tests/projects" / folder, source,
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

void Project::write(const fs::path& file, std::string_view text) const { write_file(source / file, text); }

void Project::write_lists(std::string_view lines) const {
  write("CMakeLists.txt",
        fmt::format(
            "cmake_minimum_required(VERSION 3.25)\nproject(Mine C)\nfind_package(Accept REQUIRED)\n{}\n",
            lines));
}

Ran Project::configure(const std::vector<std::string>& options) const {
  std::vector<std::string> command{
      "cmake", "-GNinja", "-S", source, "-B", binary, "-DCMAKE_PREFIX_PATH=" + prefix().native()};
  if (platform_ != "host")
    command.push_back(
        fmt::format("--toolchain={}/share/accept/toolchains/{}.cmake", prefix().native(), platform_));
  return run({command + options, source});
}

Ran Project::build(const std::string& target) const {
  return run({{"cmake", "--build", binary, "--target", target}});
}

Ran Project::ctest(const std::vector<std::string>& options,
                   const std::vector<std::string>& environment) const {
  return run({std::vector<std::string>{"ctest", "--output-on-failure"} + options, binary, environment});
}

}  // namespace Accept::tests
