#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

// A sigmoid layer. The weights are one row for each output.
struct Layer {
  std::size_t inputs, outputs;
  std::vector<float> weights, biases;
};

struct Job {
  std::string_view shape;
  const std::vector<Layer>& layers;
  const float* in;
  float* out;
  std::size_t rows;
};

// Each peer offers every way that we know to use it well, prepared in advance. Its fastest one counts.
using Ways = std::vector<std::function<void()>>;
Ways eigen_ways(const Job& job);
Ways xnnpack_ways(const Job& job);
