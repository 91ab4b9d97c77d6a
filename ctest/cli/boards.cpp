#include <fmt/core.h>

#include "boards/examine.hpp"
#include "boards/remote.hpp"
#include "cli/commands.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

std::vector<BoardConfig> announce_boards(const fs::path& given) {
  std::vector<BoardConfig> boards = load_boards(given);
  if (boards.front().shared) {
    fmt::print("Boards from {}\n\n", find_boards_file(given).native());
  } else {
    fmt::print("There is no boards file, so the emulator is the board.\n\n");
    boards.resize(1);
  }
  return boards;
}

void list_boards(const fs::path& given) {
  std::vector<std::vector<std::string>> rows{
      {"Board", "Model", "Loader", "Machine", "Serial", "Power", "State"}};
  for (const BoardConfig& board : announce_boards(given)) {
    const Finding state = examine(board, true).front();
    rows.push_back({board.name, board.model.name, board.loader, board.ssh.empty() ? "this one" : board.ssh,
                    board.is_emulator() ? "-" : board.serial,
                    !board.power.wemo.empty()  ? "wemo"
                    : board.power.has_switch() ? "commands"
                                               : "-",
                    state.good ? state.words : "out of reach"});
  }
  fmt::print("{}", format_table(rows, "lllllll"));
}

void doctor(const fs::path& given) {
  bool all_good = true;
  const std::vector<BoardConfig> boards = announce_boards(given);
  for (const BoardConfig& board : boards) {
    fmt::print("{} ({})\n", board.name, board.model.name);
    std::vector<Finding> findings = examine(board, false);
    for (Finding& clash : examine_among(board, boards)) findings.push_back(std::move(clash));
    for (const Finding& finding : findings) {
      fmt::print("  {:4}  {:8}  {}\n", finding.good ? "ok" : "FAIL", finding.subject,
                 replace_all(finding.words, "\n", "\n" + std::string(18, ' ')));
      all_good = all_good && finding.good;
    }
  }
  // A lab machine needs no compiler, and a vendor's may be elsewhere.
  if (!is_installed("arm-none-eabi-gcc")) {
    fmt::print(
        "\narm-none-eabi-gcc is not on PATH. To build here, install gcc-arm-none-eabi or set "
        "ACCEPT_TOOLCHAIN_PREFIX.\n");
  }
  exit_with(all_good ? 0 : 1);
}

}  // namespace

void add_board_commands(CLI::App& app) {
  const auto add = [&](const char* name, const char* help, void (*action)(const fs::path&)) {
    CLI::App* const command = app.add_subcommand(name, help);
    const auto file = std::make_shared<std::string>();
    command->add_option("--boards", *file, "The boards file");
    command->callback([file, action] { action(*file); });
  };
  add("boards", "List the boards and who holds them", list_boards);
  add("doctor", "Check each board's tools, port and switch", doctor);
  app.add_subcommand("serve")->group("")->callback(serve_board);
}

}  // namespace Accept
