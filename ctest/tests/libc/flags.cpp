#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/project.hpp"
#include "support/text.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

// Each line of source, with its count.
std::string coverage_of(const Project& project) {
  REQUIRE_RUNS(project.ctest({"-T", "Coverage"}));
  const std::string tag = read_file(project.binary / "Testing/TAG");
  return read_file(project.binary / "Testing" / tag.substr(0, tag.find('\n')) / "CoverageLog-0.xml");
}

auto Counts(int count, const std::string& line) {
  return Contains(fmt::format("Count=\"{}\">{}", count, line));
}

void check_coverage(const Project& project) {
  constexpr char kInLoop[] = "    total += twice(i);";
  REQUIRE_RUNS(project.ctest({"-R", "counts", "-j", "3"}));
  CHECK_THAT(coverage_of(project),
             Counts(2 * (1 + 2 + 3), kInLoop) && Counts(6, "  total = 0;") && Counts(0, "    total = -1;"));

  // The counts of an earlier compilation are dropped.
  project.write("counted.cpp", "static int more(int n) { return n; }\nint (*keep)(int) = more;\n" +
                                   read_file(project.source / "counted.cpp"));
  REQUIRE_RUNS(project.build());
  REQUIRE_RUNS(project.ctest({"-R", "counts.first.3"}));
  CHECK_THAT(coverage_of(project), Counts(3, kInLoop));
}

void check_sanitizer(const Project& project, bool is_clang) {
  const Ran recovering = project.ctest({"-R", "recovering", "-V"});
  INFO(recovering.output);
  CHECK(recovering.status == 0);
  CHECK_THAT(recovering.output, Contains("carried on"));
  std::vector<std::string_view> reports = split(recovering.output, '\n');
  std::erase_if(reports, [](std::string_view line) { return line.find("runtime error") == line.npos; });

  const std::string source = read_file(project.source / "undefined.cpp");
  std::size_t marked = 0, start = 0;
  for (int number = 1; start < source.size(); ++number, start = source.find('\n', start) + 1) {
    const std::string line = source.substr(start, source.find('\n', start) - start);
    if (is_clang && line == "#ifndef __clang__") break;
    const std::size_t mark = line.find("// ");
    if (mark == line.npos || !line.starts_with("  ")) continue;
    REQUIRE(marked < reports.size());
    CHECK_THAT(std::string(reports[marked++]),
               Contains(fmt::format("undefined.cpp:{}:", number)) && Contains(line.substr(mark + 3)));
  }
  CHECK(marked == reports.size());

  for (const Ran& halted : {project.ctest({"-R", "halting"}), project.ctest({"-R", "told_to_halt"})}) {
    CHECK(halted.status != 0);
    CHECK_THAT(halted.output, Contains("signed integer overflow") && !Contains("negation"));
  }
  const Ran refused = project.build("with_address");
  CHECK(refused.status != 0);
  CHECK_THAT(refused.output, Contains(is_clang ? "unsupported option '-fsanitize=address'"
                                               : "-fsanitize=address needs an operating system"));
}

}  // namespace

TEST_CASE("--coverage and -fsanitize=undefined work as on the host", "[flags]") {
  const std::string platform = GENERATE("zynq", "zynq-clang");
  INFO(platform);
  const Project project("flags", platform);
  project.copy("flags");
  // ccache may make the paths of sources relative, and CTest then cannot find them.
  REQUIRE_RUNS(project.configure({"-DCMAKE_CXX_COMPILER_LAUNCHER=env"}));
  REQUIRE_RUNS(project.build());
  check_coverage(project);
  check_sanitizer(project, platform == "zynq-clang");
}
