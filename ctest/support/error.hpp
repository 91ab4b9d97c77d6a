#pragma once

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace Accept {

// The message is shown to the user as it is, so it names the cause and, where there is one, the cure.
template <class Error = std::runtime_error, class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

// Passes on a system call's result, or fails with "cannot <action>: <reason>".
template <class Result>
Result checked(Result result, std::string_view action) {
  if (result < 0) fail("cannot {}: {}", action, std::strerror(errno));
  return result;
}

}  // namespace Accept
