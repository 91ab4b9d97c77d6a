// Reduces a photograph to a few colours by k-means clustering.
// Usage: kmeans IMAGE.ppm COLOURS ROUNDS. Writes clustered.ppm.
#include <accept/roi.h>
#include <distance_network.h>

#include <cmath>

#include "../images/image.hpp"

namespace {

struct Cluster {
  float centre[3];
  int sum[3];
  int members;
};

void find_distance(const float* colours, float* distance) {
  const float red = colours[0] - colours[3], green = colours[1] - colours[4], blue = colours[2] - colours[5];
  *distance = std::sqrt(red * red + green * green + blue * blue);
}

// Starts from pixels of evenly spaced brightness. Centres that start close together make the outcome chaotic.
std::vector<Cluster> spread_by_brightness(const Image& image, int count) {
  std::vector<Cluster> clusters(count);
  for (int k = 0; k < count; ++k) {
    const int wanted = 3 * 255 * (2 * k + 1) / (2 * count);
    const auto miss = [=](const unsigned char* rgb) { return std::abs(rgb[0] + rgb[1] + rgb[2] - wanted); };
    const unsigned char* best = image.values.data();
    for (std::size_t i = 0; i < image.values.size(); i += 3) {
      if (miss(&image.values[i]) < miss(best)) best = &image.values[i];
    }
    for (int c = 0; c < 3; ++c) clusters[k].centre[c] = best[c] * (1.0F / 255);
  }
  return clusters;
}

// Gives each pixel the number of its nearest cluster, a line at a time.
void assign(const Image& image, const std::vector<Cluster>& clusters, std::vector<int>& labels) {
  std::vector<float> pairs(6 * image.width), distances(image.width), least;
  for (int first = 0; first < image.width * image.height; first += image.width) {
    for (int x = 0; x < image.width; ++x) {
      for (int c = 0; c < 3; ++c) pairs[6 * x + c] = image.values[3 * (first + x) + c] * (1.0F / 255);
    }
    least.assign(image.width, INFINITY);
    for (std::size_t k = 0; k < clusters.size(); ++k) {
      const Cluster cluster = clusters[k];
      for (int x = 0; x < image.width; ++x) {
        for (int c = 0; c < 3; ++c) pairs[6 * x + 3 + c] = cluster.centre[c];
      }
      accept_npu_map(&distance_network, find_distance, pairs.data(), distances.data(), image.width);
      for (int x = 0; x < image.width; ++x) {
        if (distances[x] >= least[x]) continue;
        least[x] = distances[x];
        labels[first + x] = k;
      }
    }
  }
}

void move_centres(const Image& image, const std::vector<int>& labels, std::vector<Cluster>& clusters) {
  for (std::size_t pixel = 0; pixel < labels.size(); ++pixel) {
    Cluster& cluster = clusters[labels[pixel]];
    for (int c = 0; c < 3; ++c) cluster.sum[c] += image.values[3 * pixel + c];
    ++cluster.members;
  }
  for (Cluster& cluster : clusters) {
    if (cluster.members == 0) continue;
    const float scale = 1.0F / 255 / cluster.members;
    cluster = {{cluster.sum[0] * scale, cluster.sum[1] * scale, cluster.sum[2] * scale}, {}, 0};
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4 || std::atoi(argv[2]) < 1 || std::atoi(argv[3]) < 1) {
    return std::puts("usage: kmeans IMAGE.ppm COLOURS ROUNDS"), 2;
  }
  Image image = read_colour_image(argv[1]);
  if (image.width * image.height > 1 << 23) give_up(argv[1], "more than 8 million pixels");
  std::vector<int> labels(image.width * image.height);
  std::vector<Cluster> clusters = spread_by_brightness(image, std::atoi(argv[2]));

  accept_roi_begin();
  for (int round = std::atoi(argv[3]); round > 0; --round) {
    assign(image, clusters, labels);
    move_centres(image, labels, clusters);
  }
  accept_roi_end();

  for (std::size_t i = 0; i < image.values.size(); ++i)
    image.values[i] = to_byte(255 * clusters[labels[i / 3]].centre[i % 3]);
  write_image("clustered.ppm", image);
}
