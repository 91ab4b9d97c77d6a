// A job in a Zynq's memory. docs/formats.md has the map.
#pragma once

#include "boards/image.hpp"

namespace Accept::zynq {

// These are BoardPlatform's.
std::optional<std::uint64_t> runtime_id(std::string_view elf);
void check_fit(const Job& job, const BoardConfig& board);
Image make_image(const Job& job, const BoardConfig& board);

}  // namespace Accept::zynq
