#include "command_line.hpp"

#include <strings.h>

#include <charconv>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string_view>

namespace Accept::harness {
namespace {

using Option = Harness::Option;

[[noreturn]] void refuse(const Option& option, const char* value, const std::string& expected) {
  throw std::invalid_argument(std::string("--") + option.name + " cannot be \"" + value + "\": give " +
                              expected);
}

std::string list_choices(const Option& option) {
  std::string list;
  for (const std::string& choice : option.choices) list.append(list.empty() ? "" : ", ").append(choice);
  return list;
}

std::size_t read_number(const Option& option, const char* value) {
  const char* const end = value + std::strlen(value);
  std::size_t number = 0;
  const auto [suffix, error] = std::from_chars(value, end, number);
  const std::size_t unit =
      suffix + 1 == end ? std::string_view("kKmMgG").find(*suffix) : std::string_view::npos;
  const unsigned shift = unit == std::string_view::npos ? 0 : 10 * (unit / 2 + 1);
  if (error != std::errc() || (suffix != end && shift == 0) || number > option.most >> shift ||
      number << shift < option.least) {
    refuse(option, value,
           "a whole number from " + std::to_string(option.least) + " to " + std::to_string(option.most) +
               (option.most >> 10 ? ", such as 1000 or 64K" : ""));
  }
  return number << shift;
}

std::string read_text(const Option& option, const char* value) {
  if (option.choices.empty()) return value;
  // The first three device types are also known by number.
  if (option.letter == 't' && value[0] >= '0' && value[0] <= '2' && !value[1])
    return option.choices[value[0] - '0'];
  for (const std::string& choice : option.choices) {
    if (strcasecmp(choice.c_str(), value) == 0) return choice;
  }
  refuse(option, value, "one of " + list_choices(option));
}

template <class Matches>
const Option& find(Table table, const char* word, const Matches& matches) {
  for (const Option& option : table) {
    if (matches(option)) return option;
  }
  throw std::invalid_argument(std::string("unknown option \"") + word + "\": --help lists the options");
}

}  // namespace

// Not getopt_long: newlib's and glibc's disagree on what they report, and the messages must match everywhere.
void parse(Table table, int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const char* const word = argv[i];
    const auto store = [&](const Option& option, const char* attached) {
      if (option.flag) {
        if (attached) refuse(option, attached, "no value");
        *option.flag = true;
        return;
      }
      if (!attached && ++i == argc)
        throw std::invalid_argument(std::string("--") + option.name + " needs a value");
      const char* const value = attached ? attached : argv[i];
      if (option.number) *option.number = read_number(option, value);
      if (option.text) *option.text = read_text(option, value);
    };
    if (word[0] == '-' && word[1] != '-' && word[1]) {
      for (const char* letter = word + 1; *letter; ++letter) {
        const Option& option = find(table, word, [&](const Option& each) { return each.letter == *letter; });
        store(option, option.flag || !letter[1] ? nullptr : letter + 1);
        if (!option.flag) break;
      }
    } else {
      const std::string_view name(word, std::strcspn(word, "="));
      store(find(table, word,
                 [&](const Option& each) { return name.starts_with("--") && name.substr(2) == each.name; }),
            word[name.size()] ? word + name.size() + 1 : nullptr);
    }
  }
}

void print_help(Table table) {
  for (const Option& option : table) {
    const char letter[] = {'-', option.letter, ',', '\0'};
    const std::string usage = std::string(option.name) + (option.number ? " N" : option.text ? " TEXT" : "");
    std::printf("  %3s --%-14s %s", option.letter ? letter : "", usage.c_str(), option.help);
    if (!option.choices.empty()) std::printf(": %s", list_choices(option).c_str());
    std::puts("");
  }
}

void print_values(Table table) {
  for (const Option& option : table) {
    const std::string value = option.number ? std::to_string(*option.number)
                              : option.text ? *option.text
                                            : (*option.flag ? "yes" : "no");
    std::printf("  %-8s %s\n", option.name, value.empty() ? "-" : value.c_str());
  }
}

}  // namespace Accept::harness
