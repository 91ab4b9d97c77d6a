// Draws part of the Mandelbrot set. It has two knobs that trade accuracy for time.
#include <accept/roi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Perforates the outer loop: only every ROW_STRIDE-th row is computed, and the rest repeat it.
#ifndef ROW_STRIDE
#define ROW_STRIDE 1
#endif

// Cuts the inner loop short: a point that lasts DEPTH steps counts as inside the set.
#ifndef DEPTH
#define DEPTH 256
#endif

enum { kWidth = 160, kHeight = 120 };
static unsigned char image[kHeight][kWidth];

static unsigned char shade(double real, double imaginary) {
  double x = 0, y = 0;
  for (int step = 0; step < DEPTH; ++step) {
    if (x * x + y * y > 4) return (unsigned char)(255 * 40 / (40 + step));
    const double next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
  }
  return 0;
}

static void draw(double centre_x, double centre_y, double span) {
  const double pixel = span / kWidth;
  for (int row = 0; row < kHeight; ++row) {
    if (row % ROW_STRIDE != 0) {
      memcpy(image[row], image[row - 1], kWidth);
      continue;
    }
    for (int column = 0; column < kWidth; ++column) {
      image[row][column] =
          shade(centre_x + (column - kWidth / 2.0) * pixel, centre_y - (row - kHeight / 2.0) * pixel);
    }
  }
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fputs("usage: mandelbrot CENTRE_X CENTRE_Y WIDTH\n", stderr);
    return EXIT_FAILURE;
  }
  const double centre_x = atof(argv[1]), centre_y = atof(argv[2]), span = atof(argv[3]);
  accept_roi_begin();
  draw(centre_x, centre_y, span);
  accept_roi_end();

  FILE* const file = fopen("mandelbrot.pgm", "wb");
  if (!file || fprintf(file, "P5 %d %d 255\n", kWidth, kHeight) < 0 ||
      fwrite(image, sizeof image, 1, file) != 1 || fclose(file) != 0) {
    perror("mandelbrot.pgm");
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
