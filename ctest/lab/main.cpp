// accept-lab: runs a command with a virtual lab as its boards.
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <csignal>

#include "lab/lab.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept::lab {
namespace {

// "NAME" strikes once, and "NAME=CHANCE" at random for as long as the lab lasts.
std::pair<Fault, Injection> parse_fault(const std::string& text) {
  const std::string name = text.substr(0, text.find('='));
  const auto known = std::ranges::find(fault_names(), name);
  if (known == fault_names().end()) fail("there is no fault \"{}\". {}", name, suggest(name, fault_names()));
  Injection injection;
  if (name != text) {
    char* end = nullptr;
    injection = {.times = -1, .chance = std::strtod(&text[name.size() + 1], &end)};
    if (*end || !(injection.chance > 0 && injection.chance <= 1))
      fail("the chance in {} must be above 0 and at most 1", text);
  }
  return {static_cast<Fault>(known - fault_names().begin()), injection};
}

// Unlike a Process, it keeps the terminal, so it can be a shell and gets Ctrl-C.
int run_in_foreground(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  const int child = checked(fork(), "start the command");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    std::signal(SIGPIPE, SIG_DFL);
    execvp(arguments[0], arguments.data());
    _exit(127);
  }
  std::signal(SIGINT, SIG_IGN);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_lab(const LabOptions& options, const std::vector<std::string>& fault_options,
            std::vector<std::string> command) {
  std::map<Fault, Injection> faults;
  for (const std::string& text : fault_options) faults.insert(parse_fault(text));
  Lab lab(own_program().parent_path().parent_path(), options);
  const Process sweeper(
      {.arguments = {"true"}, .scratch = lab.folder()});  // For its guard, should we be killed.
  for (int i = 0; i < options.boards; ++i) {
    for (const auto& [fault, injection] : faults) lab.board(i).inject(fault, injection);
  }
  if (command.empty()) {
    fmt::print("This shell's boards are those of {}. Leave it to close the lab.\n",
               lab.boards_file().native());
    std::fflush(stdout);
    command = {std::getenv("SHELL") ? std::getenv("SHELL") : "sh"};
  }
  command.insert(command.begin(), lab.environment().begin(), lab.environment().end());
  command.insert(command.begin(), "env");
  return run_in_foreground(command);
}

}  // namespace
}  // namespace Accept::lab

int main(int argc, char** argv) try {
  using namespace Accept;
  char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
  lab::LabOptions options;
  std::vector<std::string> faults;
  unsigned baud = 115200;
  bool verbose = false;

  CLI::App app("Runs a command, or a shell, with emulated boards behind real and stand-in lab tools.",
               "accept-lab");
  app.footer(fmt::format("The command follows \"--\". The faults are: {}.", join(lab::fault_names(), ", ")));
  app.add_option("--loader", options.loader, "A stand-in for xmd (default) or xsdb, or the real OpenOCD")
      ->check(CLI::IsMember({"xmd", "xsdb", "openocd"}));
  app.add_option("--boards", options.boards, "How many (default 1)")->check(CLI::Range(1, 16));
  app.add_option("--model", options.model, "Their model (default zc702)");
  app.add_flag("--ssh", options.ssh, "Put them behind sshd and a jump host");
  app.add_flag("!--no-switch", options.wemo, "Give them no Wemo");
  app.add_option("--baud", baud, "The serial line's rate (default 115200)");
  app.add_flag("--paced", options.wiring.paced, "Make the serial line as slow as that rate");
  app.add_option("--fault", faults, "NAME to inject it once on each board, or NAME=CHANCE");
  app.add_option("--seed", options.seed, "For the faults (default 1)");
  app.add_flag("-v,--verbose", verbose, "Print what happens to each board");
  CLI11_PARSE(app, static_cast<int>(dashes - argv), argv);

  options.keys["baud"] = std::to_string(baud);
  if (verbose)
    options.wiring.observer = [](const std::string& event) { write_all(STDERR_FILENO, event + '\n'); };
  return lab::run_lab(options, faults, {std::min(dashes + 1, argv + argc), argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "accept-lab: %s\n", error.what());
  return 125;
}
