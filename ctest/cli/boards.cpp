#include <fmt/core.h>

#include "boards/examine.hpp"
#include "boards/platform.hpp"
#include "boards/remote.hpp"
#include "cli/commands.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

// Those of the file. With no file, one simulator of each platform.
std::vector<BoardConfig> announce_boards(const fs::path& given) {
  std::vector<BoardConfig> boards = load_boards(given);
  if (const fs::path file = find_boards_file(given); !file.empty()) {
    fmt::print("Boards from {}\n\n", file.native());
    std::erase_if(boards, [](const BoardConfig& board) { return board.is_stand_in; });
  } else {
    fmt::print("There is no boards file, so the emulator is the board.\n\n");
    std::set<std::string> seen;
    std::erase_if(boards, [&](const BoardConfig& board) { return !seen.insert(board.platform).second; });
  }
  return boards;
}

void list_boards(const fs::path& given) {
  std::vector<std::vector<std::string>> rows{
      {"Board", "Model", "Loader", "Machine", "Serial", "Power", "State"}};
  for (const BoardConfig& board : announce_boards(given)) {
    const Finding state = examine(board, true).front();
    rows.push_back({board.name, board.model, board.loader, board.ssh.empty() ? "this one" : board.ssh,
                    board.is_simulated() ? "-" : board.serial,
                    !board.power.wemo.empty()  ? "wemo"
                    : board.power.has_switch() ? "commands"
                                               : "-",
                    state.good ? state.words : "out of reach"});
  }
  fmt::print("{}", format_table(rows, "lllllll"));
}

// Returns whether all is well.
bool print_findings(const BoardConfig& board, const std::vector<BoardConfig>& boards) {
  fmt::print("{} ({})\n", board.name, board.model);
  std::vector<Finding> findings = examine(board, false);
  for (Finding& clash : examine_among(board, boards)) findings.push_back(std::move(clash));
  for (const Finding& finding : findings) {
    fmt::print("  {:4}  {:8}  {}\n", finding.good ? "ok" : "FAIL", finding.subject,
               replace_all(finding.words, "\n", "\n" + std::string(18, ' ')));
  }
  return std::ranges::all_of(findings, &Finding::good);
}

// Few people use every platform.
bool is_unused(const BoardConfig& board) {
  return board.is_stand_in && !board_platform(board.platform).missing_compiler().empty() &&
         !std::ranges::all_of(examine(board, false), &Finding::good);
}

void doctor(const fs::path& given) {
  std::vector<BoardConfig> boards = announce_boards(given);
  if (!std::ranges::all_of(boards, is_unused)) std::erase_if(boards, is_unused);
  std::set<std::string> working;
  bool is_well = true;
  for (const BoardConfig& board : boards) {
    if (print_findings(board, boards)) {
      working.insert(board.platform);
    } else {
      is_well = false;
    }
  }
  // A lab machine needs no compiler, and a vendor's may be elsewhere.
  for (const std::string& platform : working) {
    if (const std::string advice = board_platform(platform).missing_compiler(); !advice.empty())
      fmt::print("\n{}\n", advice);
  }
  exit_with(!is_well);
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
