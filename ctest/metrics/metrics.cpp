#include "metrics/metrics.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "metrics/key_columns.hpp"
#include "metrics/names.hpp"
#include "metrics/picture.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

constexpr char kNoValues[] = "the output holds no values. Does OUTPUT name the right file?";

// The error of the values that are added to it.
class ErrorSum {
 public:
  explicit ErrorSum(Metric metric) : metric_(metric) {}

  void add(std::size_t index, double exact, double got) {
    if (exact != got && !(std::isfinite(exact) && std::isfinite(got)))
      fail("value {} is {} and the precise one {}", index + 1, got, exact);
    differs_ = differs_ || exact != got;
    const long double difference = exact == got ? 0 : static_cast<long double>(got) - exact;
    if (metric_ == Metric::kRowRelativeError) {
      row_is_open_ = true;
      if (std::isfinite(exact)) row_length_ += static_cast<long double>(exact) * exact;
      row_distance_ += difference * difference;
      return;
    }
    ++count_;
    if (exact == got) return;
    total_ += metric_ == Metric::kMissRate            ? 1
              : metric_ == Metric::kMeanRelativeError ? share(std::abs(difference), std::abs(exact))
                                                      : difference * difference;
  }

  void end_row() {
    if (!std::exchange(row_is_open_, false)) return;
    if (row_distance_ > 0) total_ += std::sqrt(share(row_distance_, row_length_));
    ++count_;
    row_length_ = row_distance_ = 0;
  }

  // `full_scale` is 0 where the format has none.
  double error(double full_scale = 0) {
    end_row();
    if (!differs_) return 0;
    long double mean = total_ / count_;
    if (metric_ == Metric::kRmse || metric_ == Metric::kImageDifference) mean = std::sqrt(mean);
    if (metric_ == Metric::kImageDifference) mean /= full_scale;
    return static_cast<double>(std::clamp<long double>(mean, DBL_MIN, DBL_MAX));
  }

 private:
  static long double share(long double part, long double whole) { return part < whole ? part / whole : 1; }

  Metric metric_;
  long double total_ = 0, count_ = 0, row_length_ = 0, row_distance_ = 0;
  bool row_is_open_ = false, differs_ = false;
};

// For values that are not in lines of text. `value` gives one of an output by its index.
template <class Output>
double array_error(Metric metric, const Output& precise, const Output& approximate, std::size_t count,
                   double full_scale, double (*value)(const Output&, std::size_t)) {
  if (count == 0) fail(kNoValues);
  ErrorSum sum(metric);
  for (std::size_t i = 0; i < count; ++i) sum.add(i, value(precise, i), value(approximate, i));
  return sum.error(full_scale);
}

template <class Stored>
double raw_error(Metric metric, const std::string& precise, const std::string& approximate) {
  for (const std::size_t size : {precise.size(), approximate.size()}) {
    if (size % sizeof(Stored)) fail("{} bytes are not a whole number of values", size);
  }
  const std::size_t count = precise.size() / sizeof(Stored);
  if (precise.size() != approximate.size())
    fail("the output has {} values and the precise one {}", approximate.size() / sizeof(Stored), count);
  return array_error<std::string>(metric, precise, approximate, count, UINT8_MAX,
                                  [](const std::string& bytes, std::size_t index) {
                                    Stored value{};
                                    std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
                                    return static_cast<double>(value);
                                  });
}

double picture_error(Metric metric, const std::string& precise, const std::string& approximate) {
  if (!is_picture(approximate)) fail("the precise output is a PGM or PPM image, and this one is not");
  const Picture exact = read_picture(precise), got = read_picture(approximate);
  if (exact.shape() != got.shape())
    fail("the output is the image \"{}\" and the precise one \"{}\"", got.shape(), exact.shape());
  if (!exact.comments.empty() && !got.comments.empty() && exact.comments != got.comments)
    fail("the image's comment is \"{}\" and the precise one's \"{}\"", got.comments, exact.comments);
  return array_error<Picture>(
      metric, exact, got, exact.samples.size(), exact.full_scale,
      [](const Picture& picture, std::size_t index) { return picture.samples[index]; });
}

double error_of(Metric metric, const std::vector<TextValue>& values, std::initializer_list<Role> roles) {
  ErrorSum sum(metric);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].starts_row) sum.end_row();
    if (std::ranges::count(roles, values[i].role) > 0) sum.add(i, values[i].exact, values[i].got);
  }
  return sum.error();
}

// A key column that differs may be a result after all. So the worse reading counts: with it, or without it.
double text_error(Metric metric, const std::string& precise, const std::string& approximate,
                  const std::vector<unsigned>& columns) {
  const bool as_words = metric == Metric::kMissRate;
  std::vector<TextValue> values = pair_values(precise, approximate, as_words, columns);
  if (values.empty()) fail(kNoValues);
  if (columns.empty()) mark_key_columns(values, as_words);
  using enum Role;
  return std::max({error_of(metric, values, {kResult, kLikelyKey, kCounter}),
                   error_of(metric, values, {kResult, kLikelyKey}), error_of(metric, values, {kResult}),
                   error_of(metric, values, {kOutsideTable})});
}

}  // namespace

double measure_error(std::string_view metric_name, std::string_view file_name, const std::string& precise,
                     const std::string& approximate, const std::vector<unsigned>& columns) {
  const Metric metric = metric_named(metric_name);
  const std::string name = canonical_name(file_name);
  const auto binary_error = name.ends_with(".f32")   ? raw_error<float>
                            : name.ends_with(".f64") ? raw_error<double>
                            : name.ends_with(".i32") ? raw_error<std::int32_t>
                            : name.ends_with(".u8")  ? raw_error<std::uint8_t>
                            : is_picture(precise)    ? picture_error
                                                     : nullptr;
  if (metric == Metric::kImageDifference && binary_error != picture_error && !name.ends_with(".u8"))
    fail("{} is not a PGM or PPM image. For plain numbers use the metric rmse.", file_name);
  if (binary_error) {
    if (!columns.empty()) fail("{} is not text, so it has no COLUMNS", file_name);
    if (metric == Metric::kRowRelativeError)
      fail("{} is not text, so it has no rows. Use mean-relative-error.", file_name);
    return binary_error(metric, precise, approximate);
  }
  if (precise.find('\0') != precise.npos || approximate.find('\0') != approximate.npos)
    fail("{} is not text or a PGM or PPM image. Name raw values *.f32, *.f64, *.i32 or *.u8.", file_name);
  return text_error(metric, precise, approximate, columns);
}

std::string format_error(std::string_view metric, double error) {
  if (metric == name_of(Metric::kRmse)) return fmt::format("{:.3g}", error);
  return error > 0 && error < 0.00005 ? "<0.01%" : fmt::format("{:.2f}%", 100 * error);
}

}  // namespace Accept
