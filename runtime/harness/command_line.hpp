// Reads and shows a table of options.
#pragma once

#include <accept/harness.hpp>
#include <span>

namespace Accept::harness {

using Table = std::span<const Harness::Option>;

// Stores each value given. A bad command line throws std::invalid_argument, which names the option.
void parse(Table table, int argc, char** argv);

void print_help(Table table);
void print_values(Table table);

}  // namespace Accept::harness
