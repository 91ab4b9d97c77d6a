// Specialises a kernel for one network and device.
#include <accept/npu_backend.h>

#include <accept/opencl/network.hpp>
#include <algorithm>
#include <bit>
#include <cmath>

#include "common.cl.h"
#include "neurons.cl.h"
#include "rows.cl.h"

namespace Accept::opencl {
namespace {

using std::to_string;

// Local memory that a driver may want for itself.
constexpr std::size_t kDriverFloats = 64;

std::string define(const std::string& name, std::size_t value) {
  return "#define " + name + " " + to_string(value) + "\n";
}

std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

// A power of two by which to shrink a layer's weights, so that no finite input overflows a sum.
std::size_t headroom(const accept_layer& layer) {
  float largest = 1;
  for (const float weight : std::span(layer.weights, layer.inputs * layer.outputs)) {
    largest = std::max(largest, std::abs(weight));
  }
  return std::bit_ceil(
      static_cast<std::size_t>(std::min(2 * largest * static_cast<float>(layer.inputs), 1e15F)));
}

// The layers as common.cl describes them.
struct Layers {
  // A layer's neurons are split evenly into blocks of at most `widest`, each a multiple of `unit`.
  Layers(const accept_mlp& mlp, std::size_t widest, std::size_t unit) {
    constexpr const char* kActivations[] = {"LINEAR", "RELU", "SIGMOID", "TANH"};
    std::string in = "x";
    for (std::size_t index = 0; index < mlp.layer_count; ++index) {
      const accept_layer& layer = mlp.layers[index];
      const std::string out = index + 1 == mlp.layer_count ? "y" : "hidden" + to_string(index);
      const std::size_t block = unit * divide_up(layer.outputs, unit * divide_up(layer.outputs, widest));
      const bool saturates = layer.activation == ACCEPT_SIGMOID || layer.activation == ACCEPT_TANH;
      const std::size_t shrink = index == 0 && saturates ? headroom(layer) : 1;
      code += "LAYER(" + in + ", " + to_string(layer.inputs) + ", " + out + ", " + to_string(layer.outputs) +
              ", " + to_string(block) + ", " + to_string(weights.size()) + ", " +
              kActivations[layer.activation] + ", " + to_string(shrink) + ".0f) ";
      for (std::size_t first = 0; first < layer.outputs; first += block)
        append_block(layer, first, block, shrink);
      in = out;
    }
  }

  // The last block is filled up with copies of the last neuron.
  void append_block(const accept_layer& layer, std::size_t first, std::size_t block, std::size_t shrink) {
    for (std::size_t i = 0; i <= layer.inputs; ++i) {
      for (std::size_t o = first; o < first + block; ++o) {
        const std::size_t neuron = std::min(o, layer.outputs - 1);
        const float weight = i == 0 ? layer.biases[neuron] : layer.weights[neuron * layer.inputs + i - 1];
        weights.push_back(weight / static_cast<float>(shrink));
      }
    }
  }

  // As bit patterns, which are exact in any locale.
  std::string constants() const {
    std::string text = "#define UNROLLED\nconstant uint kWeights[] = {";
    for (const float weight : weights) text += to_string(std::bit_cast<std::uint32_t>(weight)) + "u,";
    return text + "};\n";
  }

  std::string code;
  std::vector<float> weights;
};

// The rows that one work-group takes, and their place in local memory.
struct Tile {
  std::size_t group = 1;
  std::size_t lanes = 1;
  std::size_t rows = 1;
  std::size_t stride = 1;
  std::size_t floats = 0;
};

std::size_t group_of_at_most(const Device& device, std::size_t items) {
  return std::bit_floor(std::min(items, device.info<CL_DEVICE_MAX_WORK_GROUP_SIZE>()));
}

// For rows.cl. A CPU has its parallelism in vector lanes, and other devices in work-items.
Tile tile_for_rows(const Device& device, const accept_mlp& mlp, std::size_t room) {
  Tile tile{.stride = std::max(mlp.inputs, mlp.outputs)};
  if (tile.stride % 4 == 0) ++tile.stride;  // or neighbouring rows would crowd into a few memory banks
  std::size_t turns = 32;
  if (device.is_cpu()) {
    tile.lanes = std::clamp<std::size_t>(device.info<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>(), 4, 16);
  } else {
    tile.group = group_of_at_most(device, 128);
    // Narrow rows come several to an item, or too few loads would be in flight to fill the memory bus.
    turns = std::clamp<std::size_t>(12 / mlp.inputs, 1, 8);
  }
  for (std::size_t* factor : {&turns, &tile.group, &tile.lanes}) {
    while (*factor > 1 && tile.group * tile.lanes * turns * tile.stride > room) *factor /= 2;
  }
  tile.rows = tile.group * tile.lanes * turns;
  tile.floats = tile.rows * tile.stride;
  return tile;
}

// For neurons.cl: as many rows as fit, since each weight is fetched once a tile.
Tile tile_for_neurons(const Device& device, const accept_mlp& mlp, std::size_t room) {
  std::size_t lines = mlp.inputs;
  for (const accept_layer& layer : std::span(mlp.layers, mlp.layer_count)) {
    lines = std::max(lines, 4 * divide_up(layer.outputs, 4));
  }
  Tile tile{.group = group_of_at_most(device, 256)};
  for (tile.rows = 64;; tile.rows /= 2) {
    tile.stride = tile.rows > 8 ? tile.rows + 4 : tile.rows;
    tile.floats = lines * tile.stride;
    if (tile.floats <= room || tile.rows == 1) return tile;
  }
}

}  // namespace

Network::Network(const Device& device, const accept_network& network) : network_(network) {
  const accept_mlp& mlp = *network.mlp;
  if (mlp.layer_count == 0) {
    throw Error(CL_INVALID_VALUE, std::string("run the network ") + mlp.name,
                std::string("It is not trained yet: build the target ") + mlp.name + "-train.");
  }
  Layers layers(mlp, 8, 1);
  // Beyond this, unrolled code outgrows the instruction cache or takes long to compile.
  const bool small = layers.weights.size() <= (device.is_cpu() ? 256 : 8192);
  const bool by_rows = small || device.is_cpu();
  if (!by_rows) layers = Layers(mlp, layers.weights.size(), 4);

  const std::size_t room = device.info<CL_DEVICE_LOCAL_MEM_SIZE>() / sizeof(float) - kDriverFloats;
  const Tile tile = (by_rows ? tile_for_rows : tile_for_neurons)(device, mlp, room);
  if (tile.floats > room) {
    throw Error(CL_OUT_OF_RESOURCES, std::string("run the network ") + mlp.name,
                "A row needs " + to_string(tile.floats) + " floats, and the device's local memory holds " +
                    to_string(room) + ".");
  }
  group_ = tile.group;
  tile_rows_ = tile.rows;
  weights_ =
      allocate(device, layers.weights.size(), sizeof(float), CL_MEM_COPY_HOST_PTR, layers.weights.data());

  std::string source = define("INPUTS", mlp.inputs) + define("OUTPUTS", mlp.outputs) +
                       define("GROUP", tile.group) + define("TILE_ROWS", tile.rows) +
                       define("TILE_FLOATS", tile.floats) + define("STRIDE", tile.stride) +
                       define("LANES", tile.lanes) + "#define LAYERS " + layers.code + "\n";
  if (device.info<CL_DEVICE_VENDOR>().starts_with("NVIDIA")) source += define("NVIDIA", 1);
  if (small) source += layers.constants();
  source.append(common_cl).append(by_rows ? rows_cl : neurons_cl);
  kernel_ = Program::build(device, source, "-w -cl-denorms-are-zero").kernel("network");
}

void Network::run(Queue& queue, const Buffer<float>& in, const Buffer<float>& out, std::size_t rows) const {
  if (const std::size_t room = std::min(in.size() / network_.inputs, out.size() / network_.outputs);
      rows > room) {
    throw Error(CL_INVALID_BUFFER_SIZE,
                "run " + to_string(rows) + " rows in buffers that hold " + to_string(room));
  }
  if (in() == out())
    throw Error(CL_MEM_COPY_OVERLAP, "run a network with one buffer as both input and output");
  launch(queue, in, out, rows);
}

Times Network::run(Pipeline& pipeline, const float* in, float* out, std::size_t rows) const {
  return pipeline.run({{in, network_.inputs}}, {{out, network_.outputs}}, rows, [&](const Chunk& chunk) {
    launch(chunk.queue, chunk.inputs[0], chunk.outputs[0], chunk.count);
  });
}

void Network::launch(Queue& queue, const cl::Buffer& in, const cl::Buffer& out, std::size_t rows) const {
  const std::size_t tiles = divide_up(rows, tile_rows_);
  queue.launch(kernel_, {tiles * group_, group_}, in, out, cl_ulong{rows}, weights_);
}

}  // namespace Accept::opencl
