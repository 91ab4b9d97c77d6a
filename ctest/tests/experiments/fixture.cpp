#include "fixture.hpp"

#include <unistd.h>

#include <algorithm>

namespace Accept::tests {

Subject::Subject(const std::string& name, const std::string& platform, std::string_view lists)
    : Project("experiment " + name, platform) {
  copy("experiment");
  write_lists(lists);
}

Command Subject::command(const Words& options, Words environment) const {
  Words arguments{accept_program(), "exp", binary};
  arguments.insert(arguments.end(), options.begin(), options.end());
  environment.push_back("MARKS=" + marks.native());
  return {.arguments = arguments, .environment = environment};
}

Words Subject::take_marks() const {
  const std::string text = fs::exists(marks) ? read_file(marks) : "";
  fs::remove(marks);
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

Counts Subject::count_marks() const {
  Counts counts;
  for (const std::string& line : take_marks()) ++counts[line.substr(0, line.find(' '))];
  return counts;
}

Series Subject::series(const std::string& name, const std::string& phase) const {
  for (const Series& series : findings().series) {
    if (series.name == name && series.phase == phase) return series;
  }
  return {};
}

void check_complete(const Findings& findings, int repetitions, int test_repetitions) {
  for (const Series& series : findings.series) {
    INFO(series.name << ", " << series.phase << ": " << series.reason);
    REQUIRE(std::ssize(series.runs) == (series.phase == "test" ? test_repetitions : repetitions));
    for (int i = 0; const Run& run : series.runs) {
      CHECK(run.repetition == i++);
      CHECK(run.status == Status::kPassed);
    }
  }
}

Words check_one_run_at_a_time(const Findings& findings) {
  std::map<std::string, std::multimap<double, double>> spans;
  for (const Series& series : findings.series) {
    for (const Run& run : series.runs) spans[run.board].emplace(run.started, run.ended);
  }
  Words boards;
  for (const auto& [board, held] : spans) {
    boards.push_back(board);
    for (double free_from = 1; const auto& [started, ended] : held) {
      CHECK(started >= free_from);
      CHECK(ended > started);
      free_from = ended;
    }
  }
  return boards;
}

fs::path write_two_boards(const Project& project, std::string_view more) {
  project.write(
      "boards.toml",
      fmt::format("[board.a{0}]\nloader = 'qemu'\n[board.b{0}]\nloader = 'qemu'\n{1}", getpid(), more));
  return project.source / "boards.toml";
}

}  // namespace Accept::tests
