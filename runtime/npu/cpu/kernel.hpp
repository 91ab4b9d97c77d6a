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
      run_blocks<Wide>(weights, in, out, rows);
    } else {
      run_blocks<Narrow>(weights, in, out, rows);
    }
  }

 private:
  __attribute__((noinline)) static void run_single(const float* weights, const float* in, float* out) {
    Single::run(weights, in, out);
  }

  template <class Block>
  __attribute__((noinline)) static void run_block(const float* weights, const float* in, float* out) {
    Block::run(weights, in, out);
  }

  template <class Block>
  __attribute__((noinline)) static void run_blocks(const float* weights, const float* in, float* out,
                                                   size_t rows) {
    for (; rows >= Block::kRows;
         rows -= Block::kRows, in += Block::kRows * kInputs, out += Block::kRows * kOutputs) {
      run_block<Block>(weights, in, out);
    }
    // The rest goes row by row or as one padded block, whichever is cheaper.
    if (rows * Single::kCost <= Block::kCost + 64) {
      for (; rows > 0; --rows, in += kInputs, out += kOutputs) run_single(weights, in, out);
    } else {
      float padded_in[Block::kRows * kInputs];
      float padded_out[Block::kRows * kOutputs];
      __builtin_memcpy(padded_in, in, rows * kInputs * sizeof(float));
      __builtin_memset(padded_in + rows * kInputs, 0, (Block::kRows - rows) * kInputs * sizeof(float));
      run_block<Block>(weights, padded_in, padded_out);
      __builtin_memcpy(out, padded_out, rows * kOutputs * sizeof(float));
    }
  }
};

}  // namespace
}  // namespace Accept::simd
