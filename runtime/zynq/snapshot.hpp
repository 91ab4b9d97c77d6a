// What a Zynq program sends so that the runner can unwind its stack from the ELF's debug information.
#pragma once

#include <cstdint>

namespace Accept::snapshot {

constexpr int kSp = 13, kLr = 14, kPc = 15;

struct Word {
  std::uint32_t address;
  std::uint32_t value;
};

// Unwinding reads only return addresses and frame pointers, so only the words that could be one are sent.
struct Stack {
  std::uint32_t registers[16];
  Word words[760];
};

}  // namespace Accept::snapshot
