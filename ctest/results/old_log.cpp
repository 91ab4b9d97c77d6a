#include "results/old_log.hpp"

#include <iconv.h>
#include <strings.h>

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

// Where the escape sequence that begins at `start` has its last byte.
std::size_t end_of_escape(std::string_view log, std::size_t start) {
  const std::string_view kind = log.substr(start + 1, 1);
  std::size_t end = kind == "]"   ? log.find_first_of("\a\x1B\r\n", start + 2)  // A window's title.
                    : kind == "[" ? log.find_first_not_of("0123456789;:?<=>! ", start + 2)
                                  : log.find_first_not_of("()*+#%", start + 1);
  end = std::min(end, log.size());
  const bool is_cut = end == log.size() || log[end] == '\r' || log[end] == '\n' || log[end] == '\x1B';
  return is_cut ? end - 1 : end;
}

// Drops what the line and the terminal add, and ends every line in one "\n".
std::string plain_lines(std::string_view log) {
  std::string text;
  text.reserve(log.size());
  for (std::size_t i = 0; i < log.size(); ++i) {
    if (log[i] == '\x1B') {
      i = end_of_escape(log, i);
    } else if (log[i] == '\r' || log[i] == '\n') {
      // CR, LF, CR LF, CR CR LF and Xilinx's LF CR each end one line.
      const std::size_t returns = std::min(log.find_first_not_of('\r', i), log.size()) - i;
      const bool has_feed = log.substr(i + returns).starts_with('\n');
      text.append(has_feed ? 1 : returns, '\n');
      i += has_feed ? returns + (returns == 0 && log.substr(i).starts_with("\n\r")) : returns - 1;
    } else if (log[i] != '\0') {
      const auto is_control = [](unsigned char c) { return c < ' '; };
      const std::string_view run(&log[i], std::find_if(&log[i] + 1, log.data() + log.size(), is_control));
      text += run;
      i += run.size() - 1;
    }
  }
  return text;
}

// Whether it holds digits as in "18:02:28".
bool has_time_of_day(std::string_view text) {
  constexpr std::string_view kShape = "0:00:00";
  const auto fits = [](char c, char shape) { return shape == '0' ? c >= '0' && c <= '9' : c == shape; };
  return std::search(text.begin(), text.end(), kShape.begin(), kShape.end(), fits) != text.end();
}

// Such as "[2014-07-22 18:02:28.123] ", "[Tue Jul 22 18:02:28 2014] ", "[1.003] ", "18:02:28.123 -> " or
// "2014-07-22T18:02:28Z ". Empty if the line begins with none.
std::string_view time_stamp_of(std::string_view line) {
  constexpr std::size_t kLongestStamp = 48;
  const std::string_view head = line.substr(0, kLongestStamp);
  std::size_t end = 0;
  if (const std::size_t close = head.find(']'); head.starts_with('[') && close != head.npos) {
    const bool is_seconds = head.find_first_not_of("0123456789. ", 1) == close && head.find('.') < close;
    if (is_seconds || has_time_of_day(head.substr(0, close))) end = close + 1;
  } else if (const std::string_view word = head.substr(0, head.find_first_not_of("0123456789-+:.TZ"));
             has_time_of_day(word)) {
    if (line.substr(word.size()).starts_with(" ->")) {
      end = word.size() + 3;
    } else if (word.find('T') != word.npos) {
      end = word.size();
    }
  }
  return line.substr(0, end + (end > 0 && line.substr(end).starts_with(' ')));
}

constexpr std::string_view kTimePrefix = "accept-time:";

// The line's size if it has none.
std::size_t find_time_prefix(std::string_view line) {
  for (std::size_t colon = kTimePrefix.size() - 1; (colon = line.find(':', colon)) != line.npos; ++colon) {
    const std::size_t start = colon + 1 - kTimePrefix.size();
    if (strncasecmp(&line[start], kTimePrefix.data(), kTimePrefix.size()) == 0) return start;
  }
  return line.size();
}

// A stamp on one line may be the program's own. Stamps on the time lines, or a clock on every line, are not.
bool is_stamped(const std::vector<std::string_view>& lines) {
  for (const std::string_view line : lines) {
    if (find_time_prefix(line) < line.size()) return !time_stamp_of(line).empty();
  }
  return std::ranges::all_of(lines,
                             [](std::string_view line) { return has_time_of_day(time_stamp_of(line)); });
}

bool is_terminal_banner(std::string_view line) {
  return line.starts_with("=~=~=~=~=") || line.starts_with("Script started on ") ||
         line.starts_with("Script done on ");
}

}  // namespace

std::string without_time_stamps(std::string_view log) {
  const std::string text = plain_lines(without_byte_order_mark(log));
  std::string bare;
  for (const std::string_view line : split(text, '\n'))
    bare.append(line.substr(time_stamp_of(line).size())) += '\n';
  return bare;
}

OldLog split_old_log(std::string_view log, double clock_hz) {
  const std::string text = plain_lines(without_byte_order_mark(log));
  const std::vector<std::string_view> lines = split(text, '\n');
  const bool stamped = is_stamped(lines);

  OldLog result;
  result.output.reserve(text.size() + 1);
  double ticks = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view stamp = time_stamp_of(lines[i]), bare = lines[i].substr(stamp.size());
    const std::string_view line = stamped ? bare : lines[i];
    const bool is_unfinished = i + 1 == lines.size() && !text.ends_with('\n');
    if (line.find("@accept:") != line.npos)
      fail("line {} is from Accept's runtime, and the log has no start line that can be read", i + 1);
    if (const std::size_t prefix = find_time_prefix(line); prefix < line.size()) {
      const std::string_view number = trimmed(line.substr(prefix + kTimePrefix.size()));
      std::uint64_t value = 0;
      const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
      if (error != std::errc() || end != number.data() + number.size()) {
        fail("line {} is a time line, and \"{}\" is not a count of ticks", i + 1, number);
      }
      ticks += static_cast<double>(value);
      ++result.regions;
      result.may_be_cut = is_unfinished;
      if (!trimmed(bare.substr(0, find_time_prefix(bare))).empty())
        result.output.append(line.substr(0, prefix)) += '\n';
      continue;
    }
    // Where every line has a stamp, one that stands alone is an empty line of the program's.
    const bool is_only_stamp = bare.empty() && (stamped ? is_unfinished : has_time_of_day(stamp));
    if (!is_only_stamp && !is_terminal_banner(line)) result.output.append(line) += '\n';
  }
  if (result.regions > 0) result.seconds = ticks / clock_hz;
  return result;
}

}  // namespace Accept
