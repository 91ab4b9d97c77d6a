// A job laid out in a board's memory.
#pragma once

#include "boards/config.hpp"
#include "boards/job.hpp"
#include "results/elf.hpp"

namespace Accept {

struct Image {
  const Job& job;
  Program program;
  std::uint64_t token = 0;
  std::uint32_t block_address = 0;
  std::string block{};  // For an ELF without our runtime, only DATA.
};

// Fails, giving both sizes, if the program or its inputs do not fit the board.
void check_fit(const Job& job, const BoardConfig& board);

// Each call draws a new token.
Image make_image(const Job& job, const BoardConfig& board);

}  // namespace Accept
