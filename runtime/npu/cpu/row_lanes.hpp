// Runs a block with one row in each lane. No lane is idle however narrow the layers, but rows are transposed.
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

  static void run(const float* weights, const float* in, float* out) {
    alignas(64) float lanes[kInputs * kRows];
    ACCEPT_UNROLL for (int v = 0; v < kVectors; ++v) {
      rows_to_lanes<kInputs, kRows>(in + v * kLanes * kInputs, lanes + v * kLanes);
    }
    run_layers<Layers...>(weights, lanes, out);
  }

 private:
  template <LayerShape Layer, LayerShape... Rest>
  ACCEPT_INLINE static void run_layers(const float* weights, const float* in, float* out) {
    constexpr int kTiled = Layer.outputs / kNeurons * kNeurons;
    alignas(64) float lanes[Layer.outputs * kRows];
    for (int first = 0; first < kTiled; first += kNeurons) {
      run_tile<Layer, kNeurons>(weights + first, in, lanes + first * kRows);
    }
    if constexpr (kTiled < Layer.outputs) {
      run_tile<Layer, Layer.outputs - kTiled>(weights + kTiled, in, lanes + kTiled * kRows);
    }
    if constexpr (sizeof...(Rest) > 0) {
      run_layers<Rest...>(weights + packed_size(Layer), lanes, out);
    } else {
      ACCEPT_UNROLL for (int v = 0; v < kVectors; ++v) {
        lanes_to_rows<kOutputs, kRows>(lanes + v * kLanes, out + v * kLanes * kOutputs);
      }
    }
  }

  template <LayerShape Layer, int Neurons>
  ACCEPT_INLINE static void run_tile(const float* weights, const float* in, float* out) {
    Vector sums[Neurons][kVectors];
    ACCEPT_UNROLL for (int n = 0; n < Neurons; ++n) {
      ACCEPT_UNROLL for (Vector& sum : sums[n]) sum = splat<Vector>(weights[n]);
    }
    accumulate<Layer.inputs, Strides{1, Layer.outputs, kRows}>(sums, weights + Layer.outputs, in);
    store_activated<Layer.activation, kRows>(out, sums);
  }
};

}  // namespace
}  // namespace Accept::simd
