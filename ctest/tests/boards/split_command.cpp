#include "bench.hpp"
#include "support/transcripts.hpp"

namespace Accept::tests {
namespace {

TEST_CASE("`accept split` writes the output and the summed seconds, or changes nothing", "[files]") {
  const fs::path folder = fresh_folder("split"), out = folder / "out";
  const auto split_text = [&](const std::string& text) {
    write_file(folder / "log", text);
    return run_shell("accept split log -o out --clock 1000", folder);
  };
  const auto check_unchanged = [&](const Ran& ran, const std::string& cause) {
    CHECK(ran.status == 1);
    CHECK_THAT(ran.output, Contains(cause));
    CHECK(read_file(out / "output.txt") == "hi\n");
    CHECK(read_file(out / kTimeFile) == "0.300000000\n");
    CHECK(std::distance(fs::directory_iterator(out), {}) == 2);
  };
  REQUIRE_RUNS(split_text("ACCEPT-TIME: 100\nhi\nACCEPT-TIME: 200\n"));

  SECTION("a damaged time line") { check_unchanged(split_text("x\nACCEPT-TIME: 1?0\n"), "line 2"); }
  SECTION("a time line that may be cut short") {
    check_unchanged(split_text("x\nACCEPT-TIME: 2"), "add a line end");
    check_unchanged(split_text("ACCEPT-TIME: 2\nACCEPT-TI"), "within the time line 2");
    REQUIRE_RUNS(split_text("[1.5] fooACCEPT-TIME: 100\nACCEPT-TIME: 2 "));
    CHECK(read_file(out / "output.txt") == "foo\n");
    CHECK(read_file(out / kTimeFile) == "0.102000000\n");
  }
  SECTION("a failed write") {
    write_file(folder / "log", std::string(100'000, 'x') + "\nACCEPT-TIME: 1\n");
    check_unchanged(run_shell("trap '' XFSZ; ulimit -f 8; accept split log -o out", folder),
                    "cannot write out/output.txt");
  }
  SECTION("its own input, by any path") {
    for (const std::string arguments :
         {"out/output.txt -o out", "out/accept_time.txt -o out", "out/output.txt -o new/../out",
          "/dev/stdin -o out < out/output.txt"}) {
      check_unchanged(run_shell("accept split " + arguments, folder), "would be lost");
    }
  }
  SECTION("an endless device") {
    check_unchanged(run_shell("accept split /dev/zero -o out", folder), "a device");
  }
  SECTION("with no time line, its own old time goes") {
    REQUIRE_RUNS(split_text("only text\n"));
    CHECK(!fs::exists(out / kTimeFile));
  }
  SECTION("with no time line, another's time file stays, and so does the output beside it") {
    write_file(out / kTimeFile, "1.5\n");
    CHECK_THAT(split_text("only text\n").output, Contains("did not write that file"));
    CHECK(read_file(out / kTimeFile) == "1.5\n");
    CHECK(read_file(out / "output.txt") == "hi\n");
  }
}

TEST_CASE("`accept split` streams a log of any shape, also from a pipe", "[files]") {
  constexpr std::size_t kSize = 24'000'000;
  const fs::path folder = fresh_folder("split large");
  const auto output_size = [&](const std::string& producer) {
    // The limit is on the heap, since the libraries' address space differs between systems.
    REQUIRE_RUNS(
        run_shell("{ " + producer + "; } | (ulimit -d 16000; accept split /dev/stdin --clock 1000)", folder));
    CHECK(read_file(folder / kTimeFile) == "2.500000000\n");
    return fs::file_size(folder / "output.txt");
  };
  const std::string head = " | head -c " + std::to_string(kSize), time = "; echo ACCEPT-TIME: 2500";
  CHECK(output_size("yes abc" + head + time) == kSize);
  CHECK(output_size("yes | tr '\\n' x" + head + time) == kSize + 1);
  CHECK(output_size("yes '' | tr '\\n' '\\r'" + head + time) == kSize);
  CHECK(output_size("yes '[18:02:28] '" + head + "; echo '[18:02:29] ACCEPT-TIME: 2500'") == kSize / 12);
  CHECK(output_size("{ yes abc" + head + time + "; } | iconv -t UTF-16") == kSize);

  const std::string bytes(kSize, 'x');
  write_file(folder / "marked", transcript(7, 1, 0, [&](wire::Writer& writer) {
               writer.text(bytes.data(), bytes.size());
               writer.line("file", wire::Bytes{"large", 5});
               writer.lines("data", bytes.data(), bytes.size());
               writer.line("time", std::uint64_t{2500}, std::uint64_t{1});
             }));
  CHECK(output_size("cat marked") == kSize);
  fs::remove_all(folder);
}

}  // namespace
}  // namespace Accept::tests
