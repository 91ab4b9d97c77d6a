#include "boards/examine.hpp"

#include <fmt/core.h>

#include "boards/lock.hpp"
#include "boards/parts.hpp"
#include "boards/remote.hpp"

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

  check("serial", [&]() -> std::string {
    if (!free) return "not opened, since that would take bytes from the run";
    if (!fs::exists(board.serial)) {
      throw SetupError(fmt::format(
          "{} does not exist. Is the board on and plugged in? `ls /dev/serial/by-id` lists the ports.",
          board.serial));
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

}  // namespace Accept
