#include "results/log_syntax.hpp"

#include <strings.h>

#include <algorithm>

namespace Accept {

std::size_t find_time_prefix(std::string_view text) {
  for (std::size_t colon = kTimePrefix.size() - 1; (colon = text.find(':', colon)) != text.npos; ++colon) {
    const std::size_t start = colon + 1 - kTimePrefix.size();
    if (strncasecmp(&text[start], kTimePrefix.data(), kTimePrefix.size()) == 0) return start;
  }
  return text.npos;
}

bool has_time_of_day(std::string_view text) {
  constexpr std::string_view kShape = "0:00:00";
  const auto fits = [](char c, char shape) { return shape == '0' ? c >= '0' && c <= '9' : c == shape; };
  return std::search(text.begin(), text.end(), kShape.begin(), kShape.end(), fits) != text.end();
}

std::string_view time_stamp_of(std::string_view line) {
  constexpr std::size_t kLongestStamp = 48;
  const std::string_view head = line.substr(0, kLongestStamp);
  std::size_t end = 0;
  if (head.starts_with('[')) {
    const std::size_t close = head.find(']');
    if (close == head.npos) return {};
    const bool is_seconds = head.find('.') < close && head.find_first_not_of("0123456789. ", 1) == close;
    if (is_seconds || has_time_of_day(head.substr(0, close))) end = close + 1;
  } else if (head.find(':') != head.npos) {
    const std::string_view word = head.substr(0, head.find_first_not_of("0123456789-+:.TZ"));
    if (!has_time_of_day(word)) return {};
    if (line.substr(word.size()).starts_with(" ->")) {
      end = word.size() + 3;
    } else if (word.find('T') != word.npos) {
      end = word.size();
    }
  }
  return line.substr(0, end + (end > 0 && line.substr(end).starts_with(' ')));
}

bool is_terminal_banner(std::string_view line) {
  return line.starts_with("=~=~=~=~=") || line.starts_with("Script started on ") ||
         line.starts_with("Script done on ");
}

}  // namespace Accept
