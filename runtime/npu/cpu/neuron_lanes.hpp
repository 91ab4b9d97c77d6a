// Runs a block with one neuron in each lane. Nothing is transposed, which suits wide layers and single rows.
#pragma once

#include "tile.hpp"

namespace Accept::simd {
namespace {

// The narrowest vector that holds the layer, or else the widest.
constexpr int lanes_for(LayerShape layer) {
  int lanes = kLanes;
  while (lanes > 4 && lanes / 2 >= layer.outputs) lanes /= 2;
  return lanes;
}

constexpr int vectors_for(LayerShape layer) {
  return (layer.outputs + lanes_for(layer) - 1) / lanes_for(layer);
}

template <int Rows, LayerShape... Layers>
class NeuronLanes {
  static constexpr int kVectors = Rows == 1 ? 8 : 2;

 public:
  static constexpr int kRows = Rows;
  // A layer of one vector loads a scalar for each product, and so waits for memory.
  static constexpr int kCost =
      Rows *
      ((vectors_for(Layers) * neuron_cost(Layers) + (vectors_for(Layers) % 2 * Layers.inputs / 2)) + ...);
  static constexpr int kMostBlocks = 1;

  ACCEPT_INLINE static void run(const float* weights, const float* in, float* out, int /*blocks*/) {
    constexpr LayerShape kLayers[] = {Layers...};
    run_layers<kLayers[0].inputs, Layers...>(weights, in, out);
  }

 private:
  template <int InStride, LayerShape Layer, LayerShape... Rest>
  ACCEPT_INLINE static void run_layers(const float* weights, const float* in, float* out) {
    constexpr int kStride = vectors_for(Layer) * lanes_for(Layer);
    if constexpr (sizeof...(Rest) == 0 && kStride == Layer.outputs) {
      run_layer<Layer, InStride, kStride>(weights, in, out);
    } else {
      alignas(64) float padded[Rows * kStride];
      run_layer<Layer, InStride, kStride>(weights, in, padded);
      if constexpr (Rows == 1 && kLanes > 1 && sizeof...(Rest) == 1 && ((Rest.outputs == 1) && ...)) {
        *out = run_last_neuron<Rest..., Floats<lanes_for(Layer)>>(weights + packed_size(Layer), padded);
      } else if constexpr (sizeof...(Rest) > 0) {
        run_layers<kStride, Rest...>(weights + packed_size(Layer), padded, out);
      } else {
        ACCEPT_UNROLL for (int row = 0; row < Rows; ++row) {
          __builtin_memcpy(out + row * Layer.outputs, padded + row * kStride, Layer.outputs * sizeof(float));
        }
      }
    }
  }

  // A lone neuron has one input in each lane instead. The padding of its weights cancels that of its inputs.
  template <LayerShape Layer, class V>
  ACCEPT_INLINE static float run_last_neuron(const float* weights, const float* in) {
    V sum{};
    ACCEPT_UNROLL for (int i = 0; i < Layer.inputs; i += kLanesOf<V>) {
      sum = add_product(sum, load<V>(in + i), load<V>(weights + 1 + i));
    }
    return smooth<Layer.activation>(
        clamp<Layer.activation>(add(splat<Floats<4>>(weights[0]), sum_of_lanes(sum))))[0];
  }

  template <LayerShape Layer, int InStride, int OutStride>
  ACCEPT_INLINE static void run_layer(const float* weights, const float* in, float* out) {
    constexpr int kTileWidth = kVectors * lanes_for(Layer);
    constexpr int kTiled = OutStride / kTileWidth * kTileWidth;
    for (int first = 0; first < kTiled; first += kTileWidth) {
      run_tile<Layer, kVectors, InStride, OutStride>(weights + first, in, out + first);
    }
    if constexpr (kTiled < OutStride) {
      run_tile<Layer, vectors_for(Layer) % kVectors, InStride, OutStride>(weights + kTiled, in, out + kTiled);
    }
  }

  template <LayerShape Layer, int Vectors, int InStride, int OutStride>
  ACCEPT_INLINE static void run_tile(const float* weights, const float* in, float* out) {
    using V = Floats<lanes_for(Layer)>;
    V sums[Rows][Vectors];
    ACCEPT_UNROLL for (auto& row : sums) {
      ACCEPT_UNROLL for (int v = 0; v < Vectors; ++v) row[v] = load<V>(weights + v * kLanesOf<V>);
    }
    constexpr int kParts = Rows * Vectors <= 2 ? 4 : Rows * Vectors <= 4 ? 2 : 1;
    accumulate_in_parts<Layer.inputs, kParts, Strides{InStride, 1, Layer.outputs}>(sums, in,
                                                                                   weights + Layer.outputs);
    store_activated<Layer.activation, true, OutStride>(out, sums);
  }

  // A small tile would wait for each product in turn, so its inputs are summed in independent parts.
  template <int Steps, int Parts, Strides Stride, class V, int Vectors>
  ACCEPT_INLINE static void accumulate_in_parts(V (&sums)[Rows][Vectors], const float* in,
                                                const float* weights) {
    if constexpr (Parts == 1 || Steps < 4) {
      accumulate<Steps, Stride>(sums, in, weights);
    } else {
      constexpr int kHalf = Steps / 2;
      V others[Rows][Vectors] = {};
      accumulate_in_parts<kHalf, Parts / 2, Stride>(sums, in, weights);
      accumulate_in_parts<Steps - kHalf, Parts / 2, Stride>(others, in + kHalf,
                                                            weights + kHalf * Stride.vector_step);
      ACCEPT_UNROLL for (int row = 0; row < Rows; ++row) {
        ACCEPT_UNROLL for (int v = 0; v < Vectors; ++v) sums[row][v] = add(sums[row][v], others[row][v]);
      }
    }
  }
};

}  // namespace
}  // namespace Accept::simd
