#include <stdexcept>

#include "boards/config.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) try {
  const std::string_view text(data, size);
  if (text.find("ps7_init") != text.npos) return 0;  // That key opens the file that it names.
  for (const Accept::BoardConfig& board : Accept::parse_boards(text, "/lab/boards.toml")) {
    if (board.loader.empty() || board.model.uart > 1 || board.baud == 0 || board.ssh.starts_with('-'))
      __builtin_trap();
  }
  return 0;
} catch (const std::runtime_error&) {
  return 0;
}
