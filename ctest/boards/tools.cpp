#include "boards/tools.hpp"

#include "boards/parts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {

// Vendors' scripts need bash, and take any argument as their install folder.
Command after_settings(const BoardConfig& board, std::string_view then,
                       const std::vector<std::string>& arguments) {
  Command command{{"bash", "-c",
                   fmt::format(R"(accept_words=("$@"); set --
                                  if [ -n "$ACCEPT_SETTINGS" ]; then . "$ACCEPT_SETTINGS" </dev/null; fi
                                  {} "${{accept_words[@]}}")",
                               then),
                   "accept"}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  command.environment = {"ACCEPT_SETTINGS=" + board.settings};
  return command;
}

std::string find_tool(const BoardConfig& board, std::string_view tool) {
  if (!board.settings.empty() && !fs::exists(board.settings))
    fail<SetupError>("the settings script {} of board {} does not exist", board.settings, board.name);
  const Finished found =
      run_command(after_settings(board, "echo; type -P", {std::string(tool)}), board.load_timeout);
  return std::string(found.succeeded ? last_lines(found.output, 1) : "");
}

}  // namespace Accept
