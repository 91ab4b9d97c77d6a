// The built-in measures of how far a variant's output is from the precise one. docs/cmake.md has the
// formulas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace Accept {

// A PGM or PPM image.
struct Picture {
  std::size_t width, height, channels;
  double full_scale;
  std::vector<double> samples;
};
bool is_image(std::string_view bytes);
Picture read_picture(const std::string& bytes);

// Fails if the outputs cannot be compared: another length, a NaN, or nothing to measure.
// The file's name says how values are stored: *.f32, *.f64, *.i32 and *.u8 are raw, and the rest text or PNM.
double measure_error(std::string_view metric, std::string_view file_name, const std::string& precise,
                     const std::string& approximate);

// A percentage, except for RMSE, which is in the output's own unit.
std::string format_error(std::string_view metric, double error);

}  // namespace Accept
