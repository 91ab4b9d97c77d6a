#include "boards/examine.hpp"

#include <unistd.h>

#include "boards/lock.hpp"
#include "boards/parts.hpp"
#include "boards/remote.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {

std::vector<Finding> examine(const BoardConfig& board, bool lock_only) {
  if (!board.ssh.empty()) {
    try {
      return examine_over_ssh(board, lock_only);
    } catch (const std::exception& error) {
      return {{"ssh", false, error.what()}};
    }
  }
  BoardLock lock(board);
  const bool free = !board.shared || lock.try_take();
  std::vector<Finding> findings{{"lock", true, free ? "free" : "held by " + lock.holder(false)}};
  if (lock_only) return findings;

  const auto check = [&](const char* subject, const std::function<std::string()>& look) {
    try {
      findings.push_back({subject, true, look()});
    } catch (const std::exception& error) {
      findings.push_back({subject, false, error.what()});
    }
  };
  check("loader", [&] { return find_loader(board); });
  if (board.is_emulator()) return findings;

  if (!board.emulated && board.hw_server.empty()) check("jtag", [] { return check_adapters(); });
  check("serial", [&]() -> std::string {
    if (!free) return "not opened, since that would take bytes from the run";
    if (!fs::exists(board.serial)) {
      fail("{} does not exist. Is the board on and plugged in? `ls /dev/serial/by-id` lists the ports.",
           board.serial);
    }
    open_serial_port(board.serial, board.baud, 0);
    return fmt::format("{} opens at {} baud", board.serial, board.baud);
  });
  check("ps7_init", [&] {
    return board.ps7_init.empty() ? "not set, so each test must give PS7_INIT or an .xsa" : "set";
  });
  check("power", [&]() -> std::string {
    const auto power = open_power(board.power);
    return power ? power->check() : "no switch, so a stuck board needs a hand";
  });
  return findings;
}

std::vector<Finding> examine_among(const BoardConfig& board, const std::vector<BoardConfig>& boards) {
  for (const BoardConfig& other : boards) {
    if (other.name == board.name || other.ssh != board.ssh || other.is_emulator() || board.is_emulator())
      continue;
    if (other.serial == board.serial)
      return {{"serial", false, fmt::format("board {} has the same port. Give each its own.", other.name)}};
    const bool same_adapters = other.hw_server == board.hw_server &&
                               (board.loader != "openocd" || other.model.openocd == board.model.openocd);
    if (same_adapters && (board.cable.empty() || board.cable == other.cable)) {
      return {{"cable", false,
               fmt::format("the loader could take board {} for this one. Give each its own `cable`.",
                           other.name)}};
    }
  }
  return {};
}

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

}  // namespace Accept
