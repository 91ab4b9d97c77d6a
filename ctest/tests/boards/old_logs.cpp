#include <fmt/core.h>

#include <random>

#include "bench.hpp"
#include "results/old_log.hpp"
#include "support/transcripts.hpp"

namespace Accept::tests {
namespace {

const std::string kLog = "first\n\nACCEPT-TIME: 111111111\naccept time: 7\n\nACCEPT-TIME: 4294967295\nlast\n";
const std::string kOutput = "first\n\naccept time: 7\n\nlast\n";

std::u16string widened(std::string_view latin1) {
  std::u16string text;
  for (const unsigned char c : latin1) text += c;
  return text;
}

std::string in_utf16(const std::u16string& text, bool is_big_endian = false) {
  std::string bytes;
  for (const char16_t c : u'\xFEFF' + text) {
    for (const bool is_high : {is_big_endian, !is_big_endian})
      bytes += static_cast<char>(is_high ? c >> 8 : c);
  }
  return bytes;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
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
      "\xEF\xBB\xBF" + kLog, in_utf16(widened(replace_all(kLog, "\n", "\r\n"))), std::string(3, '\0') + kLog,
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

TEST_CASE("Junk from a reset is neither an encoding nor output", "[files]") {
  using namespace std::string_literals;
  const std::string junk = GENERATE("\xFF\xFE"s, "\xFE\xFF"s, "\xFF\xFE\r\n"s, "\xFE\xFF\0"s, "\xFF\xFE\0\0"s,
                                    "\xFF"s, "\0\xFF\xFE"s, "\xF8\x80\r\n\xFF\r\n"s, "\xFF\xFE\xEF\xBB\xBF"s);
  const std::string text = GENERATE("result 420\n"s, "result 42\n"s, "ok\n"s, "температура 20\n"s, "你好\n"s);
  const OldLog parts = split_old_log(junk + text + "ACCEPT-TIME: 1000\r\n", 1000);
  CHECK(parts.output == text);
  CHECK(parts.seconds == 1);
  CHECK(split_old_log(junk + text, 1000).output == text);
  CHECK(split_old_log(junk + repeated(text, 30'000) + "ACCEPT-TIME: 1000\n", 1000).seconds == 1);
}

TEST_CASE("UTF-16 is read in any script, and what is not clearly UTF-16 is named", "[files]") {
  CHECK(split_old_log(in_utf16(u"températures 温度\r\n"), 1).output == "températures 温度\n");
  CHECK(split_old_log(in_utf16(u"こんにちは、みなさん\r\n"), 1).output == "こんにちは、みなさん\n");
  CHECK(split_old_log(in_utf16(u"上不上\r\nACCEPT-TIME: 5\r\n", true), 1).output == "上不上\n");
  CHECK(split_old_log(in_utf16(widened("a\r\nb\r\n")).substr(2), 1).output == "a\nb\n");
  CHECK(split_old_log("\xFC"
                      "ber\n",
                      1)
            .output ==
        "\xFC"
        "ber\n");

  CHECK_THROWS_WITH(split_old_log(in_utf16(u"你好\n"), 1), Contains("may be UTF-16"));
  CHECK_THROWS_WITH(split_old_log(in_utf16(u"text\n") + 'x', 1), Contains("cut short"));
  CHECK_THROWS_WITH(split_old_log(in_utf16(u"text\xDC00\n"), 1), Contains("not UTF-16 at byte 10"));
  CHECK_THROWS_WITH(split_old_log(in_utf16(widened(repeated("text\n", 10'000))) + "ACCEPT-TIME: 55\n", 1),
                    Contains("goes on as 8-bit text"));
}

TEST_CASE("A time line counts at any place in a long line", "[files]") {
  for (std::size_t size = 8170; size < 8470; ++size) {
    const std::string text(size + size % 2 * 8192, 'x');
    const OldLog parts = split_old_log("[1.5] " + text + "ACCEPT-TIME: 7\n[1.6] last\n", 1);
    REQUIRE(parts.seconds == 7);
    REQUIRE((parts.output == text + "\nlast\n"));
  }
}

// The output and the time, or the refusal.
std::string split_in_pieces(std::string_view log, const std::function<std::size_t()>& piece_size) try {
  std::string output;
  const LogTime time = split_log([&](std::uint64_t offset) { return log.substr(offset, piece_size()); }, 1,
                                 [&](std::string_view text) { output += text; });
  return fmt::format("{} in {}: {}", time.seconds.value_or(-1), time.regions, output);
} catch (const std::runtime_error& error) {
  return fmt::format("refused: {}", error.what());
}

TEST_CASE("How a log is cut into pieces makes no difference", "[files]") {
  const Words parts{"\n",
                    "\r",
                    "\r\n",
                    "\n\r",
                    {'\0'},
                    "text",
                    " ",
                    "\x1B[1;2m",
                    "\x1B]0;title\a",
                    "\x1B",
                    "\xFF",
                    "[18:02:28] ",
                    "ACCEPT-TIME: 12\n",
                    std::string(100, '\r'),
                    std::string(4200, 'x')};
  std::mt19937 random(1);
  int split_logs = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string log;
    for (std::size_t count = random() % 40; count > 0; --count) log += parts[random() % parts.size()];
    if (trial % 2 == 0) {
      log = transcript(7, 1, 0, [&](wire::Writer& writer) { writer.text(log.data(), log.size()); });
      if (trial % 3 == 0) log = replace_all(log, "\n", "\r\n");
    }
    if (trial % 5 == 0) log = in_utf16(widened(log));
    const std::string whole = split_in_pieces(log, [&] { return log.size(); });
    INFO("trial " << trial);
    REQUIRE((split_in_pieces(log, [&] { return 1 + random() % (trial % 7 == 0 ? 1 : 300); }) == whole));
    split_logs += !whole.starts_with("refused");
  }
  CHECK(split_logs > 350);
}

TEST_CASE("One of our own logs splits if it is whole", "[files]") {
  const auto split_text = [](const std::string& log) { return split_in_pieces(log, [] { return 4096; }); };
  const std::string ours = transcript(7, 1, 0, [](wire::Writer& writer) {
    writer.text("ours\n", 5);
    writer.line("time", std::uint64_t{2500}, std::uint64_t{1});
  });
  const std::string end_line = ours.substr(ours.rfind("\n@accept:"));
  for (const std::string& log : {ours, ours + end_line + end_line.substr(0, 20), std::string(trimmed(ours)),
                                 "\xFF\xFE" + ours, replace_all(ours, "\n", "\r\n"), in_utf16(widened(ours)),
                                 with_each_line_after("[18:02:28] ", ours)}) {
    CHECK(split_text(log) == "2.5 in 1: ours\n");
  }
  CHECK_THAT(split_text(replace_all(ours, "ours", "our")), Contains("not as the board sent it"));
  CHECK_THAT(split_text(ours.substr(0, ours.find("ours"))), Contains("ends before the run does"));
  CHECK_THAT(split_text(ours + ours), Contains("belongs to another run"));
  CHECK_THAT(split_text("ACCEPT-TIME: 1\n" + ours), Contains("line 1 belongs to another run"));
  CHECK_THAT(split_text(with_each_line_after("? ", ours)), Contains("line 2 is from Accept's runtime"));
}

TEST_CASE("A program's last time line needs no line end, since nothing can follow", "[files]") {
  CHECK(split_old_log("text\nACCEPT-TIME: 25", 10).seconds == 2.5);
}

}  // namespace
}  // namespace Accept::tests
