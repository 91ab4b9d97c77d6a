// Runs blocks with one row in each lane. No lane is idle however narrow the layers, but rows are transposed.
#pragma once

#include "tile.hpp"
#include "transpose.hpp"

namespace Accept::simd {
namespace {

template <LayerShape... Layers>
class RowLanes {
  // A tile of kNeurons by kVectors sums fills the registers that its operands leave.
  static constexpr int kVectors = kLanes >= 8 ? 4 : 2;
  static constexpr int kNeurons = kLanes == 8 ? 2 : 4;
  static constexpr LayerShape kLayers[] = {Layers...};
  static constexpr int kInputs = kLayers[0].inputs;
  static constexpr int kOutputs = kLayers[sizeof...(Layers) - 1].outputs;

 public:
  static constexpr int kRows = kVectors * kLanes;
  static constexpr int kCost =
      kVectors * ((Layers.outputs * neuron_cost(Layers)) + ... + (3 * (kInputs + kOutputs)));
  // Long passes over few values at a time: as many blocks as fill about half of a level 1 cache.
  static constexpr int kMostBlocks = 1 + 3072 / (kRows * (Layers.outputs + ... + kInputs));

  static void run(const float* weights, const float* in, float* out, int blocks) {
    alignas(64) float lanes[kMostBlocks * kInputs * kRows];
    for (int block = 0; block < blocks; ++block) {
      ACCEPT_UNROLL for (int v = 0; v < kRows; v += kLanes) {
        rows_to_lanes<kInputs, kRows>(in + (block * kRows + v) * kInputs,
                                      lanes + block * kRows * kInputs + v);
      }
    }
    run_layers<Layers...>(weights, lanes, out, blocks);
  }

 private:
  template <LayerShape Layer, LayerShape... Rest>
  ACCEPT_INLINE static void run_layers(const float* weights, const float* in, float* out, int blocks) {
    alignas(64) float lanes[kMostBlocks * Layer.outputs * kRows];
    constexpr int kTiled = Layer.outputs / kNeurons * kNeurons;
    for (int first = 0; first < kTiled; first += kNeurons) {
      run_tiles<Layer, kNeurons>(weights + first, in, lanes + first * kRows, blocks);
    }
    if constexpr (kTiled < Layer.outputs) {
      run_tiles<Layer, Layer.outputs - kTiled>(weights + kTiled, in, lanes + kTiled * kRows, blocks);
    }
    if constexpr (is_smooth(Layer.activation)) {
      constexpr int kGroup = Layer.outputs * kVectors < 4 ? 1 : 2;
      smooth_all<Layer.activation, Vector, kGroup>(lanes, blocks * Layer.outputs * kVectors);
    }

    if constexpr (sizeof...(Rest) > 0) {
      run_layers<Rest...>(weights + packed_size(Layer), lanes, out, blocks);
    } else {
      for (int block = 0; block < blocks; ++block) {
        ACCEPT_UNROLL for (int v = 0; v < kRows; v += kLanes) {
          lanes_to_rows<kOutputs, kRows>(lanes + block * kRows * kOutputs + v,
                                         out + (block * kRows + v) * kOutputs);
        }
      }
    }
  }

  template <LayerShape Layer, int Neurons>
  ACCEPT_INLINE static void run_tiles(const float* weights, const float* in, float* out, int blocks) {
    for (; blocks > 0; --blocks, in += Layer.inputs * kRows, out += Layer.outputs * kRows) {
      // Or the compiler would load all the weights ahead of the loop, only to spill them.
      if constexpr (Layer.inputs * Neurons > 8) asm("" : "+r"(weights));
      Vector sums[Neurons][kVectors];
      ACCEPT_UNROLL for (int n = 0; n < Neurons; ++n) {
        ACCEPT_UNROLL for (Vector& sum : sums[n]) sum = splat<Vector>(weights[n]);
      }
      accumulate<Layer.inputs, Strides{1, Layer.outputs, kRows}>(sums, weights + Layer.outputs, in);
      store_activated<Layer.activation, false, kRows>(out, sums);
    }
  }
};

}  // namespace
}  // namespace Accept::simd
