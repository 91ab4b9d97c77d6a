#include "metrics/picture.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"

namespace Accept {
namespace {

bool separates_numbers(char c) { return std::isspace(static_cast<unsigned char>(c)) || c == '#'; }

class PictureReader {
 public:
  explicit PictureReader(const std::string& bytes) : bytes_(bytes), next_(bytes.c_str() + 2) {}

  Picture read() {
    picture_.width = header_number();
    picture_.height = header_number();
    picture_.full_scale = static_cast<double>(header_number());
    picture_.channels = bytes_[1] == '3' || bytes_[1] == '6' ? 3 : 1;
    const std::size_t count = picture_.width * picture_.height * picture_.channels;
    bytes_[1] <= '3' ? read_plain_samples() : read_raw_samples(count);
    if (picture_.samples.size() != count) {
      fail("an image of {}x{} has {} values instead of {}", picture_.width, picture_.height,
           picture_.samples.size(), count);
    }
    return std::move(picture_);
  }

 private:
  const char* end() const { return bytes_.c_str() + bytes_.size(); }

  void skip_space_and_comments(const char* limit) {
    for (bool in_comment = false; next_ < limit && (in_comment || separates_numbers(*next_)); ++next_) {
      in_comment = *next_ == '#' || (in_comment && *next_ != '\r' && *next_ != '\n');
      if (in_comment && !std::isspace(static_cast<unsigned char>(*next_))) picture_.comments += *next_;
    }
  }

  double number() {
    char* after = nullptr;
    const double value = std::strtod(next_, &after);
    if (after == next_ || !std::isfinite(value) || (after < end() && !separates_numbers(*after)))
      fail("line {} of the image has no number where one belongs",
           1 + std::count(bytes_.c_str(), next_, '\n'));
    next_ = after;
    return value;
  }

  std::size_t header_number() {
    skip_space_and_comments(end());
    const double value = number();
    if (value < 1 || value > 1 << 24 || value != std::floor(value)) fail("the image's header is not valid");
    return static_cast<std::size_t>(value);
  }

  void read_plain_samples() {
    while (skip_space_and_comments(end()), next_ < end()) picture_.samples.push_back(number());
  }

  // One blank ends the header. A comment or a second line end is told from samples by the file's length.
  void read_raw_samples(std::size_t count) {
    const std::size_t width = picture_.full_scale < 256 ? 1 : 2;
    const auto left = static_cast<std::size_t>(end() - next_);
    const bool has_more = left > 0 && (*next_ == '#' || *next_ == '\r' || next_[1] == '#');
    skip_space_and_comments(has_more && left > count * width ? end() - count * width : next_ + (left > 0));
    if ((end() - next_) % width) fail("the image ends within a value");
    for (; next_ < end(); next_ += width) {
      const auto* const byte = reinterpret_cast<const unsigned char*>(next_);
      picture_.samples.push_back(width == 1 ? byte[0] : byte[0] << 8 | byte[1]);
    }
  }

  const std::string& bytes_;
  const char* next_;
  Picture picture_;
};

}  // namespace

std::string Picture::shape() const {
  return fmt::format("{}x{}x{} up to {}", width, height, channels, full_scale);
}

bool is_picture(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == 'P' && std::string_view("2356").find(bytes[1]) != bytes.npos &&
         separates_numbers(bytes[2]);
}

Picture read_picture(const std::string& bytes) { return PictureReader(bytes).read(); }

}  // namespace Accept
