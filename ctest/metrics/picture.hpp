// PGM and PPM images, plain or raw.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace Accept {

struct Picture {
  std::size_t width = 0, height = 0, channels = 0;
  double full_scale = 0;
  std::vector<double> samples;
  std::string comments;  // Without white space.

  std::string shape() const;
};

// By its first bytes.
bool is_picture(std::string_view bytes);

// Fails unless every byte belongs to the image.
Picture read_picture(const std::string& bytes);

}  // namespace Accept
