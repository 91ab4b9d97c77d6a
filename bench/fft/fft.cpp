// A radix-2 Fourier transform of complex noise.
// Usage: fft POINTS SEED, where POINTS is a power of two. Writes spectrum.f32.
#include <accept/roi.h>
#include <twiddle_network.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

namespace {

struct Complex {
  float re, im;
};

void find_twiddle(const float* turns, float* twiddle) {
  const float angle = -2 * static_cast<float>(M_PI) * *turns;
  twiddle[0] = std::cos(angle);
  twiddle[1] = std::sin(angle);
}

void order_by_reversed_bits(std::vector<Complex>& signal) {
  for (std::size_t i = 0, reversed = 0; i < signal.size(); ++i) {
    if (i < reversed) std::swap(signal[i], signal[reversed]);
    for (std::size_t bit = signal.size() / 2; bit != 0 && ((reversed ^= bit) & bit) == 0;) bit /= 2;
  }
}

void transform(std::vector<Complex>& signal) {
  order_by_reversed_bits(signal);
  std::vector<float> turns(signal.size() / 2), twiddles(signal.size());
  for (std::size_t half = 1; half < signal.size(); half *= 2) {
    for (std::size_t k = 0; k < half; ++k) turns[k] = k * (0.5F / half);
    accept_npu_map(&twiddle_network, find_twiddle, turns.data(), twiddles.data(), half);
    for (std::size_t start = 0; start < signal.size(); start += 2 * half) {
      for (std::size_t k = 0; k < half; ++k) {
        const float cosine = twiddles[2 * k], sine = twiddles[2 * k + 1];
        const Complex even = signal[start + k], odd = signal[start + half + k];
        const Complex turned{cosine * odd.re - sine * odd.im, cosine * odd.im + sine * odd.re};
        signal[start + k] = {even.re + turned.re, even.im + turned.im};
        signal[start + half + k] = {even.re - turned.re, even.im - turned.im};
      }
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int count = argc == 3 ? std::atoi(argv[1]) : 0;
  if (count < 2 || (count & (count - 1)) != 0) return std::puts("usage: fft POWER_OF_TWO SEED"), 2;
  srand48(std::atoi(argv[2]));
  std::vector<Complex> signal(count);
  for (Complex& point : signal)
    point = {static_cast<float>(drand48() - 0.5), static_cast<float>(drand48() - 0.5)};

  accept_roi_begin();
  transform(signal);
  accept_roi_end();

  std::FILE* file = std::fopen("spectrum.f32", "wb");
  return file == nullptr || std::fwrite(signal.data(), count * sizeof(Complex), 1, file) != 1 ||
         std::fclose(file) != 0;
}
