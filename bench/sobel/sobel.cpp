// Finds the edges in a photograph with the Sobel operator.
// Usage: sobel IMAGE.ppm. Writes edges.pgm.
#include <accept/roi.h>
#include <gradient_network.h>

#include <cmath>

#include "../images/image.hpp"

namespace {

// The caller clamps the result to 1. A network learns the unclamped cone far better.
void find_gradient(const float* window, float* magnitude) {
  const float across = window[2] + 2 * window[5] + window[8] - window[0] - 2 * window[3] - window[6];
  const float down = window[6] + 2 * window[7] + window[8] - window[0] - 2 * window[1] - window[2];
  *magnitude = std::sqrt(across * across + down * down);
}

// Only pixels with all eight neighbours get a result.
Image find_edges(const Image& image) {
  Image edges{image.width - 2, image.height - 2, 1};
  std::vector<float> pixels(image.values.size()), windows(9 * edges.width), magnitudes(edges.width);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = image.values[i] * (1.0F / 255);
  for (int y = 0; y < edges.height; ++y) {
    for (int x = 0; x < edges.width; ++x) {
      for (int line = 0; line < 3; ++line) {
        for (int i = 0; i < 3; ++i) windows[9 * x + 3 * line + i] = pixels[(y + line) * image.width + x + i];
      }
    }
    accept_npu_map(&gradient_network, find_gradient, windows.data(), magnitudes.data(), edges.width);
    for (int x = 0; x < edges.width; ++x) edges.values[y * edges.width + x] = to_byte(255 * magnitudes[x]);
  }
  return edges;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return std::puts("usage: sobel IMAGE.ppm"), 2;
  const Image image = read_grey_image(argv[1]);
  if (image.width < 3 || image.height < 3) give_up(argv[1], "smaller than 3 x 3");

  accept_roi_begin();
  const Image edges = find_edges(image);
  accept_roi_end();

  write_image("edges.pgm", edges);
}
