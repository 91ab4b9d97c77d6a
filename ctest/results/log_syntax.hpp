// What a line of a serial log may hold besides the program's text.
#pragma once

#include <string_view>

namespace Accept {

constexpr std::string_view kTimePrefix = "ACCEPT-TIME:";

// How each line of Accept's own runtime begins.
constexpr std::string_view kRuntimePrefix = "@accept:";

// In any letter case. npos if there is none.
std::size_t find_time_prefix(std::string_view text);

// Whether it holds digits as in "18:02:28".
bool has_time_of_day(std::string_view text);

// Such as "[2014-07-22 18:02:28.123] ", "[Tue Jul 22 18:02:28 2014] ", "[1.003] ", "18:02:28.123 -> " or
// "2014-07-22T18:02:28Z ". Empty if the line begins with none.
std::string_view time_stamp_of(std::string_view line);

bool is_terminal_banner(std::string_view line);

}  // namespace Accept
