// How the driver on the emulator reaches the RTL that runs beside it: through one page of shared DDR.
// The RTL's clock runs only while it serves a request, so no result depends on the host's speed.
#pragma once

#include <atomic>
#include <cstdint>

namespace Accept::hardware {

struct Mailbox {
  enum class Command : uint32_t { kSignature, kRead, kWaitUntilClear };
  struct Write {
    uint32_t target;
    uint32_t value;
  };

  // The driver fills in a request and raises `requested`. The RTL fills in the answer and makes `answered`
  // equal.
  std::atomic<uint32_t> requested;
  std::atomic<uint32_t> answered;
  std::atomic<uint32_t> progress;  // rises during a long answer

  // Register writes need no answer, so they travel with the next request.
  uint32_t write_count;
  Write writes[16];
  Command command;
  uint32_t argument;  // a register, or status bits
  alignas(8) uint64_t cycle_limit;

  uint64_t answer;
  uint64_t cycles;    // that the request took
  char failure[256];  // a broken bus rule, in place of an answer
};

}  // namespace Accept::hardware
