#include "bench.hpp"
#include "results/old_log.hpp"
#include "support/transcripts.hpp"

namespace Accept::tests {
namespace {

const std::string kLog = "first\n\nACCEPT-TIME: 111111111\naccept time: 7\n\nACCEPT-TIME: 4294967295\nlast\n";
const std::string kOutput = "first\n\naccept time: 7\n\nlast\n";

std::string in_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  return wide;
}

std::string with_each_line_after(const std::string& prefix, const std::string& log = kLog) {
  std::string text;
  for (const std::string_view line : split(log, '\n')) text.append(prefix).append(line) += '\n';
  return text;
}

TEST_CASE("A log as terminals and editors save it splits as the clean one does", "[files]") {
  const std::string log = GENERATE(
      std::string(kLog), replace_all(kLog, "\n", "\r\n"), replace_all(kLog, "\n", "\r"),
      replace_all(kLog, "\n", "\n\r"), replace_all(kLog, "\n", "\r\r\n"), kLog.substr(0, kLog.size() - 1),
      "\xEF\xBB\xBF" + kLog, in_utf16(replace_all(kLog, "\n", "\r\n")), std::string(3, '\0') + kLog,
      with_each_line_after("[2014-07-22 18:02:28.123] "), with_each_line_after("\x1B[0m"),
      with_each_line_after("[Tue Jul 22 18:02:28.123 2014] "),
      with_each_line_after("[2014-07-22T18:02:28Z] "), with_each_line_after("2014-07-22T18:02:28.123+02:00 "),
      with_each_line_after("18:02:28.123 -> "), with_each_line_after("[1.003] "),
      with_each_line_after("\x1B(B"), with_each_line_after("\x1B]0;title\a"),
      "[2014-07-22 18:02:28]\n" + kLog, with_each_line_after("[18:02:28] ") + "[18:02:29] ",
      replace_all(kLog, "7\n\nACCEPT", "7\n\n[18:02:28]\nACCEPT"),
      "=~=~=~=~=~= PuTTY log 2014.07.22 =~=~=~=~=~=\n" + kLog,
      replace_all(kLog, "ACCEPT-TIME: ", "  Accept-Time:\t"));
  const OldLog parts = split_old_log(log, kOldCounterHz);
  CHECK(parts.output == kOutput);
  CHECK(parts.regions == 2);
  CHECK(parts.seconds == Approx(1 + 4294967295.0 / 111111111).epsilon(1e-12));
}

TEST_CASE("`accept split` writes the output and the summed seconds", "[files]") {
  const fs::path folder = fresh_folder("split"), log = folder / "minicom.txt";
  const auto split_log = [&](const std::string& text, const std::string& clock = "111111111") {
    write_file(log, text);
    return run_accept({"split", log, "-o", folder / "out", "--clock", clock});
  };
  REQUIRE_RUNS(split_log("ACCEPT-TIME: 100\nhi\nACCEPT-TIME: 200\n", "1000"));
  CHECK(read_file(folder / "out/output.txt") == "hi\n");
  CHECK(read_file(folder / "out/accept_time.txt") == "0.300000000\n");

  SECTION("a damaged time line is an error, and the old files stay") {
    CHECK_THAT(split_log("x\nACCEPT-TIME: 1?0\n").output, Contains("line 2"));
    CHECK(read_file(folder / "out/output.txt") == "hi\n");
  }
  SECTION("a time line counts after other text, and one that may be cut short is named") {
    CHECK_THAT(split_log("[1.5] fooACCEPT-TIME: 100\nACCEPT-TIME: 2", "1000").output,
               Contains("may be cut short"));
    CHECK(read_file(folder / "out/output.txt") == "foo\n");
    CHECK(read_file(folder / "out/accept_time.txt") == "0.102000000\n");
  }
  SECTION("with no time line there is no time") {
    REQUIRE_RUNS(split_log("only text\n"));
    CHECK(!fs::exists(folder / "out/accept_time.txt"));
  }
  SECTION("it does not write over its own input") {
    CHECK(run_accept({"split", folder / "out/output.txt", "-o", folder / "out"}).status == 1);
  }
  SECTION("one of our own logs, if it is whole") {
    const std::string ours = transcript(7, 1, 0, [](wire::Writer& writer) {
      writer.text("ours\n", 5);
      writer.line("time", std::uint64_t{2500}, std::uint64_t{1});
    });
    REQUIRE_RUNS(split_log(GENERATE_COPY(std::string(ours), replace_all(ours, "\n", "\r\n"),
                                         with_each_line_after("[18:02:28] ", ours))));

    CHECK(read_file(folder / "out/output.txt") == "ours\n");
    CHECK(read_file(folder / "out/accept_time.txt") == "2.500000000\n");
    CHECK_THAT(split_log(replace_all(ours, "ours", "our")).output, Contains("not as the board sent it"));
    CHECK_THAT(split_log(ours.substr(0, ours.find("ours"))).output, Contains("ends before the run does"));
    CHECK_THAT(split_log(ours + ours).output, Contains("belongs to another run"));
    CHECK_THAT(split_log(with_each_line_after("? ", ours)).output,
               Contains("line 2 is from Accept's runtime"));
  }
}

}  // namespace
}  // namespace Accept::tests
