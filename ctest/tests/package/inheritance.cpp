// A variant is its benchmark plus what it declares, whichever folder declares it and whatever either is
// called.
#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept;
using namespace Accept::tests;

namespace {

// It compiles only with every setting of projects/inheritance/home, and with none of the other folders.
constexpr char kMain[] = R"(#include <folder.h>
#include <generated.h>
#include <stdio.h>

#if defined(FOREIGN) || defined(FOREIGN_TOO) || defined(__STRICT_ANSI__) || __STDC_VERSION__ != 199901L
#error This is not how the benchmark is compiled.
#endif
#ifndef EXTRA
#define EXTRA 1
#endif

extern int generated;
int from_cpp(void);

int main(void) {
  const int folder = FOLDER_DEFINITION * FOLDER_OPTION * FOLDER_FLAG * RELEASE_FLAG * kFolder;
  const int file = FILE_DEFINITION * FILE_OPTION * FILE_FLAG * kHeader * generated * from_cpp();
  printf("%d\n", folder * file * IMPORTED * FLAVOUR * LATE * EXTRA);
}
)";

std::string loaded_bytes(const fs::path& program) {
  const fs::path image = program.native() + ".bin";
  REQUIRE_RUNS(run({{"objcopy", "-O", "binary", "-R", ".note.gnu.build-id", program, image}}));
  return read_file(image);
}

}  // namespace

TEST_CASE("a variant that declares nothing is its benchmark, from any folder", "[inheritance]") {
  const Project project("inheritance", "host");
  project.copy("inheritance");
  project.write("home/main.c", kMain);
  project.write("home/really_cpp.c", "extern \"C\" int from_cpp() { return 1; }");
  REQUIRE_RUNS(project.configure({GENERATE("-GNinja", "-GUnix Makefiles"), "-DCMAKE_BUILD_TYPE=Release"}));
  REQUIRE_RUNS(project.build("k.sources"));  // Alone, it must still get all that is generated.
  REQUIRE_RUNS(project.ctest());

  const std::string precise = loaded_bytes(project.binary / "home/k");
  for (const char* variant :
       {"k.above", "home/k.beside", "home/k.later", "home/inside/k.inside", "sibling/k.sibling"}) {
    CAPTURE(variant);
    const bool is_same = loaded_bytes(project.binary / variant) == precise;
    CHECK(is_same);
  }
  CHECK(project.console("k") == "1\n");
  CHECK(project.console("k.library") == "2\n");
  CHECK(project.console("k.property") == "4\n");
  CHECK(project.console("k.sources") == "5\n");
}

TEST_CASE("a name may be one that CMake reads as false, a variable's, or one of our files'",
          "[inheritance]") {
  const Project project("names", "host");
  project.write("n", "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", 100 + CACHE); }");
  const std::string names[] = {"n", "0", "x-NOTFOUND", "name", "index", "results", "logs"};
  std::string lines =
      "set_property(SOURCE n PROPERTY LANGUAGE C)\nadd_compile_definitions(CACHE=0)\nforeach(each";
  for (const std::string& name : names) lines += " " + name;
  project.write_lists(lines + R"()
      accept_add_benchmark(${each} SOURCES n METRIC mean-relative-error LABELS off)
      accept_add_variant(${each} no DEFINITIONS CACHE=50)
    endforeach()
    accept_add_variant(results json SOURCES n DEFINITIONS CACHE))");
  REQUIRE_RUNS(project.configure());
  CHECK(project.ctest({"-L", "off", "-R", "[.]"}).status != 0);
  for (const std::string& name : names) {
    CAPTURE(name);
    CHECK(project.result(name).status == Status::kPassed);
    CHECK(project.result(name + ".no").error == Approx(0.5));
  }
  CHECK(project.result("results.json").error == Approx(0.01));
  CHECK(!fs::exists(project.binary / "results.json"));

  project.write_lists(R"(set_property(SOURCE n PROPERTY LANGUAGE C)
    add_compile_definitions(CACHE=1)
    accept_add_benchmark(n SOURCES n))");
  REQUIRE_RUNS(project.configure());
  REQUIRE_RUNS(project.ctest());
  CHECK(project.console("n") == "101\n");
}
