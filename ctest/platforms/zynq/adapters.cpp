#include "platforms/zynq/adapters.hpp"

#include <unistd.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::zynq {

std::string check_adapters(const fs::path& root) {
  // FTDI's chips with a JTAG engine, then any device of Digilent's or Xilinx's.
  const Pattern adapter("^(0403:601[014]|1443:|03fd:)");
  std::vector<std::string> usable, forbidden;
  std::error_code no_usb;
  for (const fs::path& device :
       std::vector<fs::path>(fs::directory_iterator(root / "sys/bus/usb/devices", no_usb), {})) {
    const auto fact = [&](const char* name) {
      return fs::exists(device / name) ? std::string(trimmed(read_file(device / name))) : "";
    };
    if (!adapter.found_in(fact("idVendor") + ':' + fact("idProduct"))) continue;
    const fs::path node = root / fmt::format("dev/bus/usb/{:0>3}/{:0>3}", fact("busnum"), fact("devnum"));
    (access(node.c_str(), R_OK | W_OK) == 0 ? usable : forbidden)
        .push_back(fmt::format("{} (serial {})", fact("product"), fact("serial")));
  }
  if (!usable.empty()) return join(usable, ", ");
  if (forbidden.empty()) return "no Digilent, FTDI or Xilinx adapter is on USB. Is the board on?";
  fail(
      "you may not open {}. Install the loader's udev rules, join their group (often plugdev), and plug it "
      "in again.",
      join(forbidden, ", "));
}

}  // namespace Accept::zynq
