// The kernel of the `cpu` back end. Each network compiles it for its own shape.
#pragma once

#include <stddef.h>

#include "neuron_lanes.hpp"
#include "row_lanes.hpp"

namespace Accept::simd {
namespace {

template <LayerShape... Layers>
class Kernel {
  static constexpr LayerShape kLayers[] = {Layers...};
  static constexpr size_t kInputs = kLayers[0].inputs;
  static constexpr size_t kOutputs = kLayers[sizeof...(Layers) - 1].outputs;
  using Single = NeuronLanes<1, Layers...>;

 public:
  // `weights` are packed as format.hpp says.
  ACCEPT_INLINE static void run(const float* weights, const float* in, float* out, size_t rows) {
    using Wide = NeuronLanes<kLanes == 16 ? 8 : 6, Layers...>;
    using Narrow = RowLanes<Layers...>;
    if (rows == 1) {
      run_single(weights, in, out);
    } else if constexpr (kLanes >= 8 &&
                         Wide::kCost / double{Wide::kRows} < Narrow::kCost / double{Narrow::kRows}) {
      run_rows<Wide>(weights, in, out, rows);
    } else {
      run_rows<Narrow>(weights, in, out, rows);
    }
  }

 private:
  __attribute__((noinline)) static void run_single(const float* weights, const float* in, float* out) {
    Single::run(weights, in, out, 1);
  }

  template <class Layout>
  __attribute__((noinline)) static void run_blocks(const float* weights, const float* in, float* out,
                                                   int blocks) {
    Layout::run(weights, in, out, blocks);
  }

  template <class Layout>
  __attribute__((noinline)) static void run_rows(const float* weights, const float* in, float* out,
                                                 size_t rows) {
    while (rows >= Layout::kRows) {
      const size_t blocks =
          rows < Layout::kRows * Layout::kMostBlocks ? rows / Layout::kRows : Layout::kMostBlocks;
      run_blocks<Layout>(weights, in, out, static_cast<int>(blocks));
      rows -= blocks * Layout::kRows;
      in += blocks * Layout::kRows * kInputs;
      out += blocks * Layout::kRows * kOutputs;
    }
    // The rest goes row by row or as one padded block, whichever is cheaper. A single row spends half its
    // time waiting.
    if (2 * rows * Single::kCost <= Layout::kCost + 64) {
      for (; rows > 0; --rows, in += kInputs, out += kOutputs) run_single(weights, in, out);
    } else {
      float padded_in[Layout::kRows * kInputs];
      float padded_out[Layout::kRows * kOutputs];
      __builtin_memcpy(padded_in, in, rows * kInputs * sizeof(float));
      __builtin_memset(padded_in + rows * kInputs, 0, (Layout::kRows - rows) * kInputs * sizeof(float));
      run_blocks<Layout>(weights, padded_in, padded_out, 1);
      __builtin_memcpy(out, padded_out, rows * kOutputs * sizeof(float));
    }
  }
};

}  // namespace
}  // namespace Accept::simd
