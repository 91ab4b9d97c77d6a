// The lossy half of JPEG on a grey photograph: 8 x 8 blocks become quantised cosine coefficients.
// Usage: jpeg IMAGE.ppm [STEP]. Writes decoded.pgm, the picture that a viewer would show.
// Blocks start STEP pixels apart. Under 8 they overlap, which gives training more of them.
#include <accept/roi.h>
#include <dct_network.h>

#include <cmath>

#include "../images/image.hpp"

namespace {

// The luminance table of ITU-T T.81, annex K.
constexpr float kQuanta[8][8] = {{16, 11, 10, 16, 24, 40, 51, 61},     {12, 12, 14, 19, 26, 58, 60, 55},
                                 {14, 13, 16, 24, 40, 57, 69, 56},     {14, 17, 22, 29, 51, 87, 80, 62},
                                 {18, 22, 37, 56, 68, 109, 103, 77},   {24, 35, 55, 64, 81, 104, 113, 92},
                                 {49, 64, 78, 87, 103, 121, 120, 101}, {72, 92, 95, 98, 112, 100, 103, 99}};

float forward_basis[8][8], inverse_basis[8][8];

// out = basis * in * basis transposed
void transform(const float (&basis)[8][8], const float* in, float* out) {
  float halfway[64];
  for (int pass = 0; pass < 2; ++pass) {
    const float* from = pass == 0 ? in : halfway;
    float* to = pass == 0 ? halfway : out;
    for (int line = 0; line < 8; ++line) {
      for (int u = 0; u < 8; ++u) {
        float sum = 0;
        for (int i = 0; i < 8; ++i) sum += basis[u][i] * from[8 * line + i];
        to[8 * u + line] = sum;
      }
    }
  }
}

// The coefficients in units of their quanta. The caller rounds them, as it must do for a network's.
void transform_block(const float* pixels, float* levels) {
  transform(forward_basis, pixels, levels);
  for (int i = 0; i < 64; ++i) levels[i] /= kQuanta[i / 8][i % 8];
}

// Calls visit(i, the index of its pixel) for value i of a strip of blocks.
template <class Visit>
void for_each_pixel(const Image& image, int top, int step, Visit visit) {
  for (int left = 0, i = 0; left + 8 <= image.width; left += step) {
    for (int y = top; y < top + 8; ++y) {
      for (int x = left; x < left + 8; ++x) visit(i++, y * image.width + x);
    }
  }
}

using Strip = std::vector<short>;

std::vector<Strip> encode(const Image& image, int step) {
  const int blocks = (image.width - 8) / step + 1;
  std::vector<float> pixels(64 * blocks), levels(64 * blocks);
  std::vector<Strip> strips;
  for (int top = 0; top + 8 <= image.height; top += step) {
    for_each_pixel(image, top, step, [&](int i, int pixel) { pixels[i] = image.values[pixel] - 128; });
    accept_npu_map(&dct_network, transform_block, pixels.data(), levels.data(), blocks);
    Strip& strip = strips.emplace_back(levels.size());
    for (std::size_t i = 0; i < strip.size(); ++i) strip[i] = static_cast<int>(levels[i] + 1024.5F) - 1024;
  }
  return strips;
}

void decode(const std::vector<Strip>& strips, int step, Image& image) {
  std::vector<float> pixels(strips[0].size());
  for (std::size_t s = 0; s < strips.size(); ++s) {
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = strips[s][i] * kQuanta[i / 8 % 8][i % 8];
    for (std::size_t i = 0; i < pixels.size(); i += 64) transform(inverse_basis, &pixels[i], &pixels[i]);
    for_each_pixel(image, s * step, step,
                   [&](int i, int pixel) { image.values[pixel] = to_byte(pixels[i] + 128); });
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int step = argc == 3 ? std::atoi(argv[2]) : 8;
  if (argc < 2 || argc > 3 || step < 1 || step > 8)
    return std::puts("usage: jpeg IMAGE.ppm [STEP of 1 to 8]"), 2;
  Image image = read_grey_image(argv[1]);
  if (image.width % 8 != 0 || image.height % 8 != 0) give_up(argv[1], "its sides are not multiples of 8");
  for (int u = 0; u < 8; ++u) {
    for (int i = 0; i < 8; ++i) {
      inverse_basis[i][u] = forward_basis[u][i] =
          std::sqrt(u == 0 ? 0.125 : 0.25) * std::cos((2 * i + 1) * u * M_PI / 16);
    }
  }

  accept_roi_begin();
  const std::vector<Strip> strips = encode(image, step);
  accept_roi_end();

  decode(strips, step, image);
  write_image("decoded.pgm", image);
}
