// Sends what the program did to its files. It also runs after a fault, so it checks all that it follows.
#include <cstring>

#include "core/port.hpp"
#include "zynq/files.hpp"
#include "zynq/zynq.hpp"

namespace Accept::zynq::files {
namespace {

// A program that hangs while it writes can fill DDR, which would take hours on the wire.
constexpr std::size_t kLargestOpenFileAtTimeout = 16 << 20;

wire::Bytes bytes_of(const char* path) { return {path, std::strlen(path)}; }

void send(const Node& node, bool timed_out) {
  const port::Wire wire;
  const wire::Bytes path = bytes_of(node.path);
  if (node.is_folder) return wire->line("folder", path);
  if (timed_out && node.open_count > 0 && node.size > kLargestOpenFileAtTimeout)
    return wire->line("lost", path, "it was still open at the deadline, and held over 16 MiB");
  // This line goes first, so that the runner waits while a large file is checked.
  wire->line("file", path, std::uint64_t{node.size});
  if (!is_intact(node)) return wire->line("lost", path, "the program overwrote the memory that held it");
  wire->lines("data", node.data, node.size);
}

}  // namespace

void send_written(const char* ending) {
  static bool begun, whole, timed_out;
  if (!begun) {  // Otherwise it has faulted here, and would again.
    begun = true;
    timed_out = std::strcmp(ending, "timeout") == 0;
    whole = visit_sound_nodes([](const Node& node) {
      if (node.written) send(node, timed_out);
    });
  }
  if (!whole) port::Wire()->line("lost", bytes_of(""), "the program overwrote the table of files");
}

}  // namespace Accept::zynq::files
