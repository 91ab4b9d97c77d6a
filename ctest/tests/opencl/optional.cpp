#include "support/catch.hpp"
#include "support/project.hpp"

using namespace Accept::tests;

TEST_CASE("without OpenCL the rest is there, and source can still be embedded", "[optional]") {
  const Project project("no opencl", "host");
  project.write_lists(R"(
    if(TARGET Accept::opencl OR TARGET Accept::npu_opencl OR NOT TARGET Accept::reduce)
      message(FATAL_ERROR "the wrong targets")
    endif()
    add_executable(show show.c)
    accept_embed_source(show "my text.cl"))");
  project.write("show.c",
                "#include <stdio.h>\n#include \"my text.cl.h\"\nint main() { fputs(my_text_cl, stdout); }\n");
  project.write("my text.cl", "");
  REQUIRE_RUNS(project.configure({"-DACCEPT_OPENCL=OFF"}));

  const std::string text =
      "\"a\\n\"; ${b} @c@ ]] \xC3\xA9"
      "f\r\n";
  project.write("my text.cl", "\xEF\xBB\xBF" + text);
  REQUIRE_RUNS(project.build());
  CHECK(run({{project.binary / "show"}}).output == text);
}
