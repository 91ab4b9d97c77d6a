#include "results/old_log.hpp"

#include <iconv.h>

#include <algorithm>
#include <charconv>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

std::string without_byte_order_mark(std::string_view log) {
  if (log.starts_with("\xEF\xBB\xBF")) log.remove_prefix(3);
  if (!log.starts_with("\xFF\xFE") && !log.starts_with("\xFE\xFF")) return std::string(log);
  std::string utf8(2 * log.size(), '\0');
  char *in = const_cast<char*>(log.data()), *out = utf8.data();
  std::size_t in_left = log.size(), out_left = utf8.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0) fail("the log begins as UTF-16 and is not UTF-16 at byte {}", log.size() - in_left);
  return {utf8.data(), out};
}

// Drops what the line and the terminal add, and ends every line in one "\n".
std::string plain_lines(std::string_view log) {
  std::string text;
  for (std::size_t i = 0; i < log.size(); ++i) {
    if (log.substr(i).starts_with("\x1B[")) {
      i = std::min(log.find_first_not_of("0123456789;?", i + 2), log.size());
    } else if (log[i] == '\r' || log[i] == '\n') {
      // CR, LF, CR LF, CR CR LF and Xilinx's LF CR each end one line.
      const std::size_t returns = std::min(log.find_first_not_of('\r', i), log.size()) - i;
      const bool has_feed = log.substr(i + returns).starts_with('\n');
      text.append(has_feed ? 1 : returns, '\n');
      i += has_feed ? returns + (returns == 0 && log.substr(i).starts_with("\n\r")) : returns - 1;
    } else if (log[i] != '\0') {
      text += log[i];
    }
  }
  return text;
}

// minicom writes "[2014-07-22 18:02:28.123] " and other terminals "[18:02:28] ".
std::string_view without_time_stamp(std::string_view line) {
  const std::size_t close = line.find_first_not_of("0123456789-:. ", 1);
  if (!line.starts_with('[') || close == line.npos || line[close] != ']') return line;
  if (std::ranges::count(line.substr(0, close), ':') != 2) return line;
  line.remove_prefix(close + 1);
  return line.substr(line.starts_with(' '));
}

bool is_terminal_banner(std::string_view line) {
  return line.starts_with("=~=~=~=~=") || line.starts_with("Script started on ") ||
         line.starts_with("Script done on ");
}

}  // namespace

OldLog split_old_log(std::string_view log, double clock_hz) {
  constexpr std::string_view kPrefix = "accept-time:";
  const std::string text = plain_lines(without_byte_order_mark(log));
  std::vector<std::string_view> lines = split(text, '\n');
  // A stamp on one line may be the program's own. Stamps on the time lines, or on every line, are not.
  const auto has_stamp = [](std::string_view line) { return without_time_stamp(line) != line; };
  const auto is_time = [&](std::string_view line) {
    return std::ranges::equal(trimmed(without_time_stamp(line)).substr(0, kPrefix.size()), kPrefix, {},
                              [](unsigned char c) { return std::tolower(c); });
  };
  const auto first_time = std::ranges::find_if(lines, is_time);
  const bool stamped =
      first_time != lines.end() ? has_stamp(*first_time) : std::ranges::all_of(lines, has_stamp);

  OldLog result;
  double ticks = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_time(lines[i])) {
      const std::string_view number = trimmed(trimmed(without_time_stamp(lines[i])).substr(kPrefix.size()));
      std::uint64_t value = 0;
      const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
      if (error != std::errc() || end != number.data() + number.size()) {
        fail("line {} is a time line, and \"{}\" is not a count of ticks", i + 1, number);
      }
      ticks += static_cast<double>(value);
      ++result.regions;
    } else if (!is_terminal_banner(lines[i])) {
      result.output.append(stamped ? without_time_stamp(lines[i]) : lines[i]) += '\n';
    }
  }
  if (result.regions > 0) result.seconds = ticks / clock_hz;
  return result;
}

}  // namespace Accept
