#include "results/metrics.hpp"

#include <cmath>

#include "support/catch.hpp"

using Accept::measure_error;

TEST_CASE("mean relative error caps each value at 1") {
  CHECK(measure_error("mean-relative-error", "o", "1 2 0 0", "1.1 20 0 1") == Approx((0.1 + 1 + 0 + 1) / 4));
}

TEST_CASE("row relative error takes each line as a vector, and caps it at 1") {
  CHECK(measure_error("row-relative-error", "o", "title\n3 4\r\n\n0 0\n1\n0 0", "3 5 0 0 9 0 1") ==
        Approx((0.2 + 0 + 1 + 1) / 4));
  CHECK_THROWS_WITH(measure_error("row-relative-error", "o.u8", "1", "1"), Contains("not text"));
}

TEST_CASE("numbers are found whatever stands between them") {
  CHECK(measure_error("rmse", "o", "x1 = 3, info: -4e0;\r\n", "\xEF\xBB\xBFtitle\n0\t0") ==
        Approx(std::sqrt(12.5)));
}

TEST_CASE("miss rate compares numbers by value and words by spelling") {
  CHECK(measure_error("miss-rate", "o", "1 0 yes no", "1.0 1 yes yes") == 0.5);
}

TEST_CASE("image difference is RMSE over full scale, in any PNM encoding") {
  CHECK(measure_error("image-difference", "o", "P5 2 1 255\n\x01\x34", "P2\n# text\n2 1\n255\n52 1") ==
        Approx(0.2));
  CHECK(measure_error("image-difference", "o", "P5 1 1 1000\n\x01\x01", "P2 1 1 1000 357") == Approx(0.1));
  CHECK(measure_error("image-difference", "o.u8", "\x01", "\x34") == Approx(0.2));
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
