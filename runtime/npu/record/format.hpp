// A recording is the line "accept-samples <format> <inputs> <outputs>", then each row's inputs and outputs
// as little-endian floats.
#pragma once

namespace Accept::record {

constexpr const char* kMagic = "accept-samples";
constexpr unsigned kFormat = 1;

// Follows the network's name in the file's name.
constexpr const char* kSuffix = ".samples";

}  // namespace Accept::record
