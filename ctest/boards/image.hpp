// A job laid out in a board's memory.
#pragma once

#include "boards/config.hpp"
#include "boards/job.hpp"
#include "results/elf.hpp"

namespace Accept {

struct Image {
  const Job& job;
  Program program;
  std::optional<std::uint64_t> runtime_id{};  // Only a program with our runtime has one, and a token.
  std::uint64_t token = 0;
  std::uint32_t block_address = 0;
  std::string block{};  // What is loaded beside the program: its arguments and inputs.
};

// Never 0.
std::uint64_t draw_token();

}  // namespace Accept
