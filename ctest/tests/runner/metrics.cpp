#include "metrics/metrics.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <random>

#include "support/catch.hpp"

using Accept::measure_error;

namespace {

std::string table_of(int rows, const std::function<std::string(int)>& row) {
  std::string text;
  for (int i = 0; i < rows; ++i) text += row(i) + '\n';
  return text;
}

}  // namespace

TEST_CASE("mean relative error caps each value at 1") {
  CHECK(measure_error("mean-relative-error", "o", "1 2 0 0", "1.1 20 0 1") == Approx((0.1 + 1 + 0 + 1) / 4));
}

TEST_CASE("row relative error takes each line as a vector, and caps it at 1") {
  CHECK(measure_error("row-relative-error", "o", "title\n3 4\r\n\n0 0\n1\n0 0", "title 3 5 0 0 9 0 1") ==
        Approx((0.2 + 0 + 1 + 1) / 4));
  CHECK(measure_error("row-relative-error", "o", "3 4\r1\r", "3 5\n1\n") == Approx(0.1));
  CHECK_THROWS_WITH(measure_error("row-relative-error", "o.u8", "1", "1"), Contains("not text"));
}

TEST_CASE("white space and a byte-order mark make no difference") {
  CHECK(measure_error("rmse", "o", "x1 = 3, info: -4e0;\r\n", "\xEF\xBB\xBFx1=0,\n\tinfo :0 ;") ==
        Approx(std::sqrt(12.5)));
}

TEST_CASE("text between the numbers must agree") {
  const std::string metric = GENERATE("mean-relative-error", "row-relative-error", "rmse");
  CHECK_THROWS_WITH(measure_error(metric, "o", "7\nchecked 100 rows: PASS\n", "7\nchecked 100 rows: FAIL\n"),
                    Contains("precise, line 2: checked 100 rows: PASS") &&
                        Contains("variant, line 2: checked 100 rows: FAIL"));
  const auto [precise, variant] =
      GENERATE(table<std::string, std::string>({{"1 float32", "1 float16"},
                                                {"1 да", "1 нет"},
                                                {"1 < 2", "1 > 2"},
                                                {"1", "1 error"},
                                                {"1 x 2", "1 2 x"},
                                                {"2027-01-02 5", "2027-01-03 5"}}));
  CHECK_THROWS_WITH(measure_error(metric, "o", precise, variant), Contains("variant, line 1: "));
}

TEST_CASE("a number counts wherever it stands, and to its last digit") {
  const auto error = [](const char* precise, const char* variant) {
    return measure_error("mean-relative-error", "o", precise, variant);
  };
  CHECK(error("X10.5 Y20.5 F 100", "X99.9 Y0.1 F 100") == Approx((1 + 20.4 / 20.5) / 3));
  CHECK(error("t=10ms 温度20", "t=11ms 温度22") == Approx(0.1));
  CHECK(error("0x10 0x1.8p1", "0x18 0x1.2p2") == Approx(0.5));
  CHECK(error("18446744073709551615", "18446744073709551614") > 0);
  CHECK(error("1e-400", "2e-400") > 0);
  CHECK(error("-0.000 1.50 1e2 inf", "0.000 +1.5 100 inf") == 0);
  CHECK(measure_error("rmse", "o", "1e-300", "2e-300") == Approx(1e-300).margin(0));
  CHECK(Accept::format_error("miss-rate", 1e-9) == "<0.01%");
  CHECK_THROWS_WITH(error("0,5", "0,05"), Contains("comma"));
  CHECK_THROWS_WITH(error("1,5;2,25", "1,5;2,3"), Contains("comma"));
  CHECK(error("10,20", "10,22") == Approx(0.05));
}

TEST_CASE("miss rate compares numbers by value and words by spelling") {
  const auto missed = [](const std::string& precise, const std::string& variant) {
    return measure_error("miss-rate", "o", precise, variant);
  };
  CHECK(missed("1 0 yes no", "1.0 1 yes yes") == 0.5);
  CHECK(missed("1 +\n2 -\n", "1 -\n2 +\n") == 1);
  CHECK(missed("猫 犬 A+ 3a", "犬 犬 A- 3b") == 0.75);
  CHECK(missed("1" + std::string(400, '0'), "1" + std::string(399, '0') + "x") == 1);
  CHECK(missed("12345678901234567890123", "12345678901234567890124") == 1);
  CHECK(missed("a.png,cat\nb.png,dog\nc.png,cat\n", "a.png,cat\nb.png,cat\nc.png,cat\n") == Approx(1.0 / 3));
  CHECK(missed("image 7: cat\nimage 9: dog\n", "image 7: cat\nimage 9: cat\n") == 0.5);
  CHECK_THROWS_WITH(missed("a\nb c\nd\n", "a\nb\nd\n"), Contains("has 3 values") && Contains("line 2: b c"));
}

TEST_CASE("an index, a date or a time stamp does not dilute an error") {
  const std::string metric = GENERATE("mean-relative-error", "row-relative-error", "rmse", "miss-rate");
  const auto result = [](int i, double gain) { return fmt::format("{:.5f}", gain * std::sin(i + 1)); };
  const double alone = measure_error(metric, "o", table_of(1000, [&](int i) { return result(i, 1); }),
                                     table_of(1000, [&](int i) { return result(i, 0.5); }));
  // The index, an irregular time, a day, and the result.
  for (const char* form : {"{0} {3}", "{3},{0}", "row {0}: {3}", "{0}.5\t{3}", "{1};{3}", "{3} 17988{1:05}",
                           "202701{2:02} {3}", "2027-01-{2:02} {3}", "2027-01-{2:02}T12:00:00Z,{0},{3}",
                           "{2}/1/2027 {2}:30:00.25 {3}", "{2} {4} {3}", "2027 1 1 {2} 0 0 {3}"}) {
    const auto output = [&](double gain) {
      return table_of(1000, [&](int i) {
        return fmt::format(fmt::runtime(form), i, 7 * i + i * i % 7, 1 + i / 50, result(i, gain), i % 50);
      });
    };
    INFO(form);
    CHECK(measure_error(metric, "o", output(1), output(0.5)) == Approx(alone));
    CHECK(measure_error(metric, "o", "size 1000\n" + output(1), "size 1000\n" + output(0.5)) ==
          Approx(alone).epsilon(0.002));
  }

  // Nor does one that differs between the two runs.
  const auto stamped = [&](int start, double gain) {
    return table_of(1000, [&](int i) { return fmt::format("{} {}", start + 3 * i, result(i, gain)); });
  };
  CHECK(measure_error(metric, "o", stamped(1'798'800'000, 1), stamped(1'798'800'001, 0.5)) >= Approx(alone));
}

TEST_CASE("a key need not be in order, nor a table regular") {
  const std::string metric = GENERATE("mean-relative-error", "row-relative-error");
  // A shuffled id, a time that falls, one that jitters, a row of a sparse matrix, and the result.
  for (const std::string form :
       {"{0} {4}", "{1} {4}", "{2}.5 {4}", "{3} {0} {4}", "{4} {4} {4} {4} {0} {4}", "ragged"}) {
    const auto output = [&](int rows, double gain) {
      return table_of(rows, [&](int i) {
        const double result = gain * std::sin(i + 1);
        if (form == "ragged")
          return fmt::format("{} {}{}", i, result, i * i % 7 < 2 ? "" : fmt::format(" {}", -result));
        return fmt::format(fmt::runtime(form), 1 + i * 617 % 1000, 1'798'000'000 - i * i,
                           1'798'000'000'000 + i * i % 89, i * i % 13, result);
      });
    };
    INFO(form);
    CHECK(measure_error(metric, "o", output(1000, 1), output(1000, 0.5)) == Approx(0.5));
  }
  CHECK(measure_error(metric, "o", "1000 0.5\n2000 0.7\n", "1000 9\n2000 9\n") == 1);
  CHECK(measure_error(metric, "o", "1798000000 0.5 0.7", "1798000000 9 9") == 1);
}

TEST_CASE("neither a long table nor fixed words drown out what differs") {
  const std::string values = table_of(1000, [](int i) { return fmt::format("{}", std::sin(i)); });
  CHECK(measure_error("mean-relative-error", "o", values + "mismatches: 0", values + "mismatches: 1000") ==
        1);
  const std::string labels = table_of(200, [](int i) { return i % 3 ? "cat" : "dog"; });
  CHECK(measure_error("miss-rate", "o", labels + "checked 200 rows: PASS",
                      labels + "checked 200 rows: FAIL") == 0.25);
  const auto sentences = [](const char* label) {
    return table_of(
        5, [&](int i) { return fmt::format("sample {}: {} is the class of this sample", i, label); });
  };
  CHECK(measure_error("miss-rate", "o", sentences("cat"), sentences("dog")) == 1);
}

TEST_CASE("a column of results that looks like a key is still scored") {
  const auto squares = [](double gain) {
    return table_of(100, [&](int i) { return fmt::format("{} {}", i + 1, gain * (i + 1) * (i + 1)); });
  };
  CHECK(measure_error("mean-relative-error", "o", squares(1), squares(1.1)) == Approx(0.1));
  const auto complex = [](double imaginary) {
    return table_of(100, [&](int i) { return fmt::format("{} {}", 2 + std::sin(i), imaginary); });
  };
  CHECK(measure_error("row-relative-error", "o", complex(0), complex(1e-6)) < 1e-6);
}

TEST_CASE("COLUMNS chooses the values of a table") {
  const auto error = [](const std::string& precise, const std::string& variant,
                        const std::vector<unsigned>& columns) {
    return measure_error("mean-relative-error", "o", precise, variant, columns);
  };
  CHECK(error("t name y\n12:00:01 a 10 5\n", "t name y\n12:00:09 a 11 9\n", {3}) == Approx(0.1));
  CHECK(error("2027-01-02 12:00:01,\"a, b\",10,20\n", "2027-01-02 12:00:01,\"a, b\",11,26\n", {3, 4}) ==
        Approx(0.2));
  CHECK(error("New York, NY\t5\t10\n\tRome\t\t10\n", "New York, NY\t5\t11\n\tRome\t\t11\n", {3}) ==
        Approx(0.1));
  CHECK(error("| 5 | 10 |\n", "| 9 | 11 |\n", {2}) == Approx(0.1));
  CHECK(error("1 2 10\nsum 10\n", "1 2 10\nsum 15\n", {3}) == Approx(0.5));
  CHECK(measure_error("miss-rate", "o", "cat 0.9\ndog 0.8\n", "cat 0.7\ncat 0.6\n", {1}) == 0.5);
  CHECK_THROWS_WITH(error("1 10 PASS", "1 10 FAIL", {2}), Contains("FAIL"));
  CHECK_THROWS_WITH(error("1 10", "1 10", {2, 3}), Contains("column 3"));
  CHECK_THROWS_WITH(measure_error("rmse", "o.u8", "a", "a", {1}), Contains("no COLUMNS"));
}

TEST_CASE("image difference is RMSE over full scale, in any PNM encoding") {
  const auto error = [](const std::string& precise, const std::string& variant) {
    return measure_error("image-difference", "o", precise, variant);
  };
  for (const char* variant : {"P2\n# text\n2 1\n255\n52 1", "P2 2 1 255\n# made 2026\n52 # left\n1\n# end",
                              "P5\r\n2 1\r\n255\r\n\x34\x01", "P5 2 1 255\n# made 2026\n\x34\x01"}) {
    CHECK(error("P5 2 1 255\n\x01\x34", variant) == Approx(0.2));
  }
  CHECK(error("P5 2 1 255\n#\n", "P2 2 1 255 35 10") == 0);
  CHECK(error("P5 1 1 1000\n\x01\x01", "P2 1 1 1000 357") == Approx(0.1));
  CHECK(measure_error("image-difference", "o.u8", "\x01", "\x34") == Approx(0.2));
  CHECK_THROWS_WITH(error("P2 1 1 9\n1", "P2 1 1 9\n1 failed"), Contains("line 2"));
  CHECK_THROWS_WITH(error("P2 1 1 9 1 # passed", "P2 1 1 9 1 # failed"), Contains("comment"));
}

TEST_CASE("raw floats go by the file's name") {
  const float precise[] = {1, 2}, approximate[] = {1, 3};
  const auto bytes = [](const float* values) {
    return std::string(reinterpret_cast<const char*>(values), 8);
  };
  CHECK(measure_error("mean-relative-error", "OUT.F32", bytes(precise), bytes(approximate)) == 0.25);
  CHECK_THROWS_WITH(measure_error("rmse", "out.bin", bytes(precise), bytes(precise)), Contains("*.f32"));
}

TEST_CASE("NaN, another length or no values never get a score") {
  const std::string metric = GENERATE("mean-relative-error", "row-relative-error", "rmse", "miss-rate");
  CHECK_THROWS_WITH(measure_error(metric, "o", "1 2", "1 -nan"), Contains("value 2"));
  CHECK_THROWS_WITH(measure_error(metric, "o", "1 nan", "1 nan"), Contains("value 2"));
  CHECK_THROWS_WITH(measure_error(metric, "o", "1 2", "1 inf"), Contains("value 2"));
  CHECK_THROWS_WITH(measure_error(metric, "o", "1 2", "1"), Contains("has 1 values"));
  CHECK_THROWS_WITH(measure_error(metric, "o", "", ""), Contains("no values"));
  CHECK_THROWS_WITH(measure_error("image-difference", "o", "P2 2 1 9 1 1", "P2 1 2 9 1 1"), Contains("1x2"));
  CHECK_THROWS_WITH(measure_error("image-difference", "o", "P5 2 1 9\nab", "P5 2 1 9\na"),
                    Contains("instead of 2"));
}

TEST_CASE("changing any character that is not blank changes a value or is refused") {
  const std::string metric =
      GENERATE("mean-relative-error", "row-relative-error", "rmse", "miss-rate", "image-difference");
  // No one change spells one of these numbers another way, as 1e5 to 1E5 would.
  const std::vector<std::string> pieces{"12",    "-3.25",      "0.517",    "98765432198765432198765",
                                        "X1.75", "x86",        "PASS",     "é",
                                        "猫",    "+",          "(4,7)",    "t=15ms",
                                        "%",     "2027-11-12", "12:34:56", "a_b.c",
                                        "\"q\"", "|",          ";",        "7/8",
                                        "info",  "-inf"};
  std::mt19937 random(11);
  for (int trial = 0; trial < 150; ++trial) {
    const bool is_image = metric == "image-difference";
    const unsigned width = 1 + random() % 4, height = 1 + random() % 9;
    std::string precise = is_image ? fmt::format("P2\n# made 2026\n{} {}\n255\n", width, height) : "5\n";
    for (unsigned row = 0; row < height; ++row) {
      if (!is_image && trial % 2) precise += fmt::format("{} ", row + 1);
      for (unsigned i = 0; i < width; ++i)
        precise += (is_image ? std::to_string(1 + random() % 255) : pieces[random() % pieces.size()]) + ' ';
      precise += '\n';
    }
    REQUIRE(measure_error(metric, "o", precise, precise) == 0);
    for (std::size_t at = 0; at < precise.size(); ++at) {
      if (std::isspace(static_cast<unsigned char>(precise[at]))) continue;
      std::string variant = precise;
      while (std::tolower(variant[at] & 0xFF) == std::tolower(precise[at] & 0xFF))
        variant[at] = random() % 2 ? "0123456789.-ex "[random() % 15] : static_cast<char>(random());
      if (precise.compare(at, 2, "0.") == 0 &&
          std::string_view("+ \t\n\v\f\r").find(variant[at]) != precise.npos)
        continue;
      try {
        if (measure_error(metric, "o", precise, variant) == 0) FAIL(precise << "\nbecame\n" << variant);
      } catch (const std::runtime_error&) {
      }
    }
  }
}
