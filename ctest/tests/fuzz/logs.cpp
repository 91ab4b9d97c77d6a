#include <stdexcept>

#include "results/old_log.hpp"

namespace {

// Nothing if the log is refused.
std::optional<std::string> split_in_pieces(std::string_view log, std::size_t piece_size) try {
  std::string output;
  const Accept::LogTime time =
      Accept::split_log([&](std::uint64_t offset) { return log.substr(offset, piece_size); }, 1,
                        [&](std::string_view text) { output += text; });
  return output + std::to_string(time.seconds.value_or(-1));
} catch (const std::runtime_error&) {
  return {};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (split_in_pieces({data, size}, size) != split_in_pieces({data, size}, 1 + size % 7)) __builtin_trap();
  return 0;
}
