#include "experiments/store/environment.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "support/error.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace Accept::experiments {
namespace {

constexpr char kOfTheLogin[] =
    "^(_|OLDPWD|PWD|SHLVL|MAKEFLAGS|MAKELEVEL|MFLAGS|GPG_TTY|STY|WINDOWID|INVOCATION_ID|"
    "JOURNAL_STREAM|SYSTEMD_EXEC_PID|TERM_SESSION_ID|WT_SESSION|WSL_INTEROP|XDG_SESSION_ID|"
    "(SSH|TMUX|GNOME_TERMINAL|KONSOLE|KITTY|VSCODE)(_[A-Z0-9_]*)?)$";

const std::vector<std::string>& lasting_variables() {
  static const std::vector<std::string> lasting = [] {
    const Pattern of_the_login(kOfTheLogin);
    std::vector<std::string> variables = own_environment();
    std::erase_if(variables,
                  [&](std::string_view one) { return of_the_login.found_in(one.substr(0, one.find('='))); });
    return variables;
  }();
  return lasting;
}

// CMake knows what CTest makes of a test's settings.
std::vector<std::string> with_settings(const std::vector<std::string>& settings) {
  Command command{.arguments = {"cmake", "-E", "env"}, .inherited = &lasting_variables()};
  command.arguments.insert(command.arguments.end(), settings.begin(), settings.end());
  command.arguments.insert(command.arguments.end(), {"/usr/bin/env", "-0"});
  const Finished listed = run_command(command, 60);
  if (!listed.succeeded) fail("a test's ENVIRONMENT cannot be applied: {}", listed.output);
  const std::vector<std::string_view> variables = split(listed.output, '\0');
  return {variables.begin(), variables.end()};
}

}  // namespace

std::shared_ptr<const Environment> environment_for(const Description& description) {
  static std::map<std::vector<std::string>, std::shared_ptr<const Environment>> known;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::shared_ptr<const Environment>& environment = known[description.environment];
  if (!environment) {
    std::vector<std::string> variables =
        description.environment.empty() ? lasting_variables() : with_settings(description.environment);
    std::ranges::sort(variables);
    environment = std::make_shared<Environment>(Environment{variables, hash_of(join(variables, {"\0", 1}))});
  }
  return environment;
}

std::vector<std::string> record_environment(const Store& store) {
  const fs::path file = store.root() / "environment";
  std::set<std::string> now;
  for (const std::string& variable : lasting_variables())
    now.insert(variable.substr(0, variable.find('=')) + '=' + hash_of(variable).substr(0, 4));
  std::set<std::string> changed;
  if (fs::exists(file)) {
    const std::string text = read_file(file);
    const std::vector<std::string_view> lines = split(text, '\n');
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(std::set<std::string>(lines.begin(), lines.end()), now,
                                          std::back_inserter(differing));
    for (const std::string& entry : differing) changed.insert(entry.substr(0, entry.find('=')));
  }
  replace_file(file, join({now.begin(), now.end()}, "\n"));
  return {changed.begin(), changed.end()};
}

}  // namespace Accept::experiments
