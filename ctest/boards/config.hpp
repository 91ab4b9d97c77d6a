// Boards as data: the models that we know, and the boards file. docs/boards.md describes each setting.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace Accept {

struct Model {
  std::string name;
  std::vector<std::string> parts;  // Empty for any.
  std::uint32_t uart = 1;
  std::uint32_t ddr_mib = 0;
  std::uint32_t ps_clock_hz = 0;
  std::uint32_t cpu_hz = 0;
  std::vector<std::string> openocd;  // Commands that set up the board's own JTAG adapter.

  void serialize(auto& archive) { archive(name, parts, uart, ddr_mib, ps_clock_hz, cpu_hz, openocd); }
};

const std::vector<Model>& known_models();

struct PowerConfig {
  std::string wemo;  // Its host.
  std::uint16_t wemo_port = 49153;
  std::vector<std::string> on, off;
  double off_seconds = 2;
  double on_seconds = 10;
  bool every_run = false;

  bool has_switch() const { return !wemo.empty() || !on.empty(); }
  void serialize(auto& archive) { archive(wemo, wemo_port, on, off, off_seconds, on_seconds, every_run); }
};

struct BoardConfig {
  std::string name;
  Model model;
  std::string loader = "qemu";
  std::string settings;
  std::string cable;
  std::string hw_server;
  std::string ps7_init;  // The script itself.
  std::string serial;
  std::uint32_t baud = 115200;
  std::uint32_t foreign_baud = 115200;
  std::uint32_t jtag_khz = 10000;
  PowerConfig power;
  std::string ssh;
  std::string ssh_accept = "accept";
  double load_timeout = 60;
  double start_timeout = 5;
  bool emulated = true;
  bool shared = true;  // False for the emulators that stand in when there is no boards file.

  bool is_emulator() const { return loader == "qemu"; }
  // Only our runtime sets the UART's rate. Other programs keep the one that ps7_init set.
  std::uint32_t baud_for(bool our_runtime) const { return our_runtime ? baud : foreign_baud; }
  void serialize(auto& archive) {
    archive(name, model, loader, settings, cable, hw_server, ps7_init, serial, baud, foreign_baud, jtag_khz,
            power, ssh, ssh_accept, load_timeout, start_timeout, emulated, shared);
  }
};

// `given`, else $ACCEPT_BOARDS, else ~/.config/accept/boards.toml if it exists. Empty if there is none.
fs::path find_boards_file(const fs::path& given);

// `file` names the text in messages, and relative paths start from its folder.
std::vector<BoardConfig> parse_boards(std::string_view text, const fs::path& file);

// The boards of that file, or emulators if there is no file: for each model, one for each core.
std::vector<BoardConfig> load_boards(const fs::path& given);

}  // namespace Accept
