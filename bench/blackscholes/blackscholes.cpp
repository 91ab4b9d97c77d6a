// Prices European options with the Black-Scholes formula.
// Usage: blackscholes OPTIONS SEED. Writes prices.f32.
#include <accept/roi.h>
#include <price_network.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

enum Field { kSpot, kStrike, kRate, kVolatility, kYears, kIsPut, kFields };

float normal_cdf(float x) { return 0.5F * std::erfc(-x * static_cast<float>(M_SQRT1_2)); }

void find_price(const float* option, float* price) {
  const float spread = option[kVolatility] * std::sqrt(option[kYears]);
  const float growth = option[kRate] * option[kYears];
  const float d = (std::log(option[kSpot] / option[kStrike]) + growth) / spread + spread / 2;
  const float side = 1 - 2 * option[kIsPut];
  *price = side * (option[kSpot] * normal_cdf(side * d) -
                   option[kStrike] * std::exp(-growth) * normal_cdf(side * (d - spread)));
}

float between(double low, double high) { return low + (high - low) * drand48(); }

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 || std::atoi(argv[1]) < 1) return std::puts("usage: blackscholes OPTIONS SEED"), 2;
  const std::size_t count = std::atoi(argv[1]);
  srand48(std::atoi(argv[2]));
  std::vector<float> options(kFields * count), prices(count);
  for (std::size_t i = 0; i < count; ++i) {
    float* option = &options[kFields * i];
    option[kSpot] = between(40, 120);
    option[kStrike] = option[kSpot] * between(0.8, 1.2);
    option[kRate] = between(0.02, 0.1);
    option[kVolatility] = between(0.1, 0.6);
    option[kYears] = between(0.1, 2);
    option[kIsPut] = drand48() < 0.5;
  }

  accept_roi_begin();
  accept_npu_map(&price_network, find_price, options.data(), prices.data(), count);
  accept_roi_end();

  std::FILE* file = std::fopen("prices.f32", "wb");
  return file == nullptr || std::fwrite(prices.data(), sizeof(float), count, file) != count ||
         std::fclose(file) != 0;
}
