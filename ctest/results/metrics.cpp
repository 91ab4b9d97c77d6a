#include "results/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

struct Values {
  std::vector<double> numbers;
  std::string shape;      // Of an image.
  double full_scale = 0;  // 0 if the format has none.
  bool is_text = false;
};

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '.'; }

// Words are passed over. For labels they stand for themselves instead, each as a number of its own.
std::vector<double> numbers_in(const char* text, const char* end,
                               std::map<std::string_view, double>* labels) {
  std::vector<double> numbers;
  while (text < end) {
    char* after = nullptr;
    const double number = std::isgraph(static_cast<unsigned char>(*text)) ? std::strtod(text, &after) : 0;
    if (after > text && (std::isfinite(number) || !std::isalpha(static_cast<unsigned char>(*after)))) {
      numbers.push_back(number);
      text = after;
    } else if (is_word_character(*text)) {
      const std::string_view word(text, std::find_if_not(text, end, is_word_character));
      if (labels)
        numbers.push_back(
            labels->try_emplace(word, 1e300 / static_cast<double>(labels->size() + 1)).first->second);
      text += word.size();
    } else {
      ++text;
    }
  }
  return numbers;
}

template <class Stored>
std::vector<double> raw_numbers(std::string_view bytes) {
  if (bytes.size() % sizeof(Stored)) fail("{} bytes are not a whole number of values", bytes.size());
  std::vector<Stored> stored(bytes.size() / sizeof(Stored));
  bytes.copy(reinterpret_cast<char*>(stored.data()), bytes.size());
  return {stored.begin(), stored.end()};
}

Values image_values(const std::string& bytes) {
  Picture picture = read_picture(bytes);
  return {
      std::move(picture.samples),
      fmt::format("{}x{}x{} up to {}", picture.width, picture.height, picture.channels, picture.full_scale),
      picture.full_scale};
}

Values values_of(std::string_view name, const std::string& bytes,
                 std::map<std::string_view, double>* labels) {
  if (name.ends_with(".f32")) return {raw_numbers<float>(bytes), ""};
  if (name.ends_with(".f64")) return {raw_numbers<double>(bytes), ""};
  if (name.ends_with(".i32")) return {raw_numbers<std::int32_t>(bytes), ""};
  if (name.ends_with(".u8")) return {raw_numbers<std::uint8_t>(bytes), "", 255};
  if (is_image(bytes)) return image_values(bytes);
  if (bytes.find('\0') != bytes.npos) {
    fail("{} is not text or a PGM or PPM image. Name raw values *.f32, *.f64, *.i32 or *.u8.", name);
  }
  return {numbers_in(bytes.c_str(), bytes.c_str() + bytes.size(), labels), "", 0, true};
}

// The mean, over all values, of what each difference costs.
double mean_cost(const Values& precise, const Values& approximate, double (*cost)(double exact, double got)) {
  if (precise.shape != approximate.shape) {
    fail("the output is the image \"{}\" and the precise one \"{}\"", approximate.shape, precise.shape);
  }
  if (precise.numbers.size() != approximate.numbers.size()) {
    fail("the output has {} values and the precise one {}", approximate.numbers.size(),
         precise.numbers.size());
  }
  if (precise.numbers.empty()) fail("the output holds no values. Does OUTPUT name the right file?");
  double total = 0;
  for (std::size_t i = 0; i < precise.numbers.size(); ++i) {
    const double exact = precise.numbers[i], got = approximate.numbers[i];
    if (exact == got) continue;
    if (!std::isfinite(exact) || !std::isfinite(got))
      fail("value {} is {} and the precise one {}", i + 1, got, exact);
    total += cost(exact, got);
  }
  return total / static_cast<double>(precise.numbers.size());
}

// Each line of the precise text that holds numbers is one vector, whose error is relative to its length.
double row_relative_error(const std::string& precise, const Values& exact, const Values& got) {
  double total = 0, rows = 0;
  std::size_t next = 0;
  for (const std::string_view line : split(precise, '\n')) {
    const std::size_t count = numbers_in(line.data(), line.data() + line.size(), nullptr).size();
    if (count == 0) continue;
    double length = 0, distance = 0;
    for (const std::size_t end = std::min(next + count, exact.numbers.size()); next < end; ++next) {
      if (std::isfinite(exact.numbers[next])) length = std::hypot(length, exact.numbers[next]);
      if (exact.numbers[next] != got.numbers[next])
        distance = std::hypot(distance, exact.numbers[next] - got.numbers[next]);
    }
    if (distance > 0) total += distance < length ? distance / length : 1;
    ++rows;
  }
  return total / rows;
}

}  // namespace

bool is_image(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == 'P' && std::string_view("2356").find(bytes[1]) != bytes.npos &&
         std::isspace(static_cast<unsigned char>(bytes[2]));
}

Picture read_picture(const std::string& bytes) {
  const char *text = bytes.c_str() + 2, *const end = bytes.c_str() + bytes.size();
  const auto header_number = [&] {
    while (*(text += std::strspn(text, " \t\r\n")) == '#') text += std::strcspn(text, "\r\n");
    char* after = nullptr;
    const long number = std::strtol(text, &after, 10);
    if (number < 1 || number > 1 << 24 || after == end) fail("the image's header is not valid");
    text = after;
    return static_cast<std::size_t>(number);
  };
  const std::size_t width = header_number(), height = header_number(), full_scale = header_number();
  const std::size_t channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1;
  Picture image{width, height, channels, static_cast<double>(full_scale), {}};
  if (bytes[1] <= '3') {
    image.samples = numbers_in(text, end, nullptr);
  } else if (full_scale < 256) {
    image.samples = raw_numbers<std::uint8_t>({text + 1, end});
  } else {
    image.samples = raw_numbers<std::uint16_t>({text + 1, end});
    for (double& number : image.samples) number = __builtin_bswap16(static_cast<std::uint16_t>(number));
  }
  if (image.samples.size() != width * height * channels) {
    fail("an image of {}x{} has {} values instead of {}", width, height, image.samples.size(),
         width * height * channels);
  }
  return image;
}

double measure_error(std::string_view metric, std::string_view file_name, const std::string& precise,
                     const std::string& approximate) {
  std::map<std::string_view, double> words;
  auto* const labels = metric == "miss-rate" ? &words : nullptr;
  const std::string name = canonical_name(file_name);
  const Values exact = values_of(name, precise, labels), got = values_of(name, approximate, labels);

  if (metric == "mean-relative-error") {
    return mean_cost(exact, got,
                     [](double a, double b) { return a == 0 ? 1 : std::min(1.0, std::abs((a - b) / a)); });
  }
  if (metric == "miss-rate") return mean_cost(exact, got, [](double, double) { return 1.0; });
  const double rmse = std::sqrt(mean_cost(exact, got, [](double a, double b) { return (a - b) * (a - b); }));
  if (metric == "rmse") return rmse;
  if (metric == "row-relative-error") {
    if (!exact.is_text) fail("{} is not text, so it has no rows. Use mean-relative-error.", file_name);
    return row_relative_error(precise, exact, got);
  }
  if (metric != "image-difference") fail("there is no metric {}", metric);
  if (exact.full_scale == 0)
    fail("{} is not a PGM or PPM image. For plain numbers use the metric rmse.", file_name);
  return rmse / exact.full_scale;
}

std::string format_error(std::string_view metric, double error) {
  return metric == "rmse" ? fmt::format("{:.3g}", error) : fmt::format("{:.2f}%", 100 * error);
}

}  // namespace Accept
