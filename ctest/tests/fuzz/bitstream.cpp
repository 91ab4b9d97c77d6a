#include "platforms/zynq/bitstream.hpp"

#include <stdexcept>

// Whatever is accepted becomes a .bit that reads back as itself.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  Accept::zynq::Bitstream parsed;
  try {
    parsed = Accept::zynq::parse_handoff({data, size}, "file").bitstream;
  } catch (const std::runtime_error&) {
    return 0;
  }
  if (parsed.bit.empty()) return 0;  // An archive may have none.
  const Accept::zynq::Bitstream again = Accept::zynq::parse_bitstream(parsed.bit);
  if (again.bit != parsed.bit || again.part != parsed.part) __builtin_trap();
  return 0;
}
