#include <accept/harness.hpp>
#include <stdexcept>

#include "harness/command_line.hpp"

// Each line is an argument.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::string text(data, size);
  std::vector<char*> arguments{nullptr, text.data()};
  for (char& letter : text) {
    if (letter != '\n') continue;
    letter = '\0';
    arguments.push_back(&letter + 1);
  }
  bool flag = false;
  std::string type;
  std::size_t number = 1;
  const Accept::Harness::Option table[] = {
      {.name = "sync", .letter = 'x', .help = "", .flag = &flag},
      {.name = "type", .letter = 't', .help = "", .text = &type, .choices = {"cpu", "gpu", "any"}},
      {.name = "size", .letter = 's', .help = "", .number = &number, .least = 1, .most = 5'000'000}};
  try {
    Accept::harness::parse(table, static_cast<int>(arguments.size()), arguments.data());
  } catch (const std::invalid_argument&) {
  }
  if (number < 1 || number > 5'000'000) __builtin_trap();
  return 0;
}
