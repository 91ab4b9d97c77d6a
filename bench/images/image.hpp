// Binary PPM and PGM images of 8 bits, for the image benchmarks.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

struct Image {
  int width;
  int height;
  int channels;
  std::vector<unsigned char> values = std::vector<unsigned char>(width * height * channels);
};

[[noreturn]] inline void give_up(const char* path, const char* reason) {
  std::fprintf(stderr, "%s: %s\n", path, reason);
  std::exit(1);
}

inline Image read_colour_image(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) give_up(path, "cannot open it");
  int header[3] = {};  // width, height, full scale
  const int letter = std::fgetc(file), digit = std::fgetc(file);
  const bool is_ppm = letter == 'P' && digit == '6';
  for (int& number : header) {
    for (char comment[2]; std::fscanf(file, " %1[#]%*[^\n]", comment) == 1;) {
    }
    if (!is_ppm || std::fscanf(file, "%4d", &number) != 1 || number < 1)
      give_up(path, "not a binary PPM image");
  }
  if (header[2] != 255) give_up(path, "not an image of 8 bits and under 10,000 pixels a side");
  std::fgetc(file);
  Image image{header[0], header[1], 3};
  if (std::fread(image.values.data(), image.values.size(), 1, file) != 1)
    give_up(path, "the image is cut short");
  std::fclose(file);
  return image;
}

inline Image read_grey_image(const char* path) {
  const Image colour = read_colour_image(path);
  Image grey{colour.width, colour.height, 1};
  const unsigned char* rgb = colour.values.data();
  for (unsigned char& value : grey.values) {
    value = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) / 256;
    rgb += 3;
  }
  return grey;
}

inline void write_image(const char* path, const Image& image) {
  std::FILE* file = std::fopen(path, "wb");
  if (file == nullptr) give_up(path, "cannot create it");
  std::fprintf(file, "P%d\n%d %d\n255\n", image.channels == 3 ? 6 : 5, image.width, image.height);
  std::fwrite(image.values.data(), 1, image.values.size(), file);
  if (std::fclose(file) != 0) give_up(path, "cannot write it");
}

// Rounds, and clamps to what a byte holds.
inline unsigned char to_byte(float value) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the value is positive, and lround is a slow call.
  return value > 0 ? (value < 255 ? static_cast<unsigned char>(value + 0.5F) : 255) : 0;
}
