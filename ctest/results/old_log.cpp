#include "results/old_log.hpp"

#include <charconv>

#include "results/log_lines.hpp"
#include "results/log_syntax.hpp"
#include "results/marked_log.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

// What has to be known of the whole log before its first line can be passed on.
struct LogSurvey {
  bool is_stamped = false;
  std::optional<std::uint64_t> token;  // Of the first run of Accept's own runtime.
  std::uint64_t other_run_line = 0;    // The first that shows another run besides that one.
};

std::string_view stamp_of_line(const LogLine& line) {
  return line.is_first_part ? time_stamp_of(line.text) : std::string_view();
}

// The token, if the line is "@accept:<token><verb>...".
std::optional<std::uint64_t> token_of(const LogLine& line, std::string_view verb) {
  constexpr std::size_t kTokenDigits = 16;
  std::string_view text = line.text.substr(stamp_of_line(line).size());
  if (!line.is_first_part || !text.starts_with(kRuntimePrefix)) return {};
  text.remove_prefix(kRuntimePrefix.size());
  if (text.size() < kTokenDigits || !text.substr(kTokenDigits).starts_with(verb)) return {};
  std::uint64_t token = 0;
  std::from_chars(text.data(), text.data() + kTokenDigits, token, 16);
  return token;
}

// The first line after the run's end that shows another run, or 0.
std::uint64_t find_later_run(LogLines& lines, std::uint64_t token) {
  for (const LogLine* line = nullptr; (line = lines.next()) && token_of(*line, " end ") != token;) continue;
  while (const LogLine* const line = lines.next()) {
    const std::string_view text = line->with_lookahead;
    if (text.find(kTimePrefix) != text.npos) return line->number;
    // A board repeats its end line for as long as the log goes on.
    const bool may_be_repeat = line->lacks_line_end || token_of(*line, " end ") == token;
    if (!may_be_repeat && text.find(kRuntimePrefix) != text.npos) return line->number;
  }
  return 0;
}

// A stamp on one line may be the program's own. Stamps on the time lines, or a clock on every line, are not.
LogSurvey survey_log(const LogSource& source) {
  LogLines lines(source);
  std::uint64_t time_line = 0;
  bool is_stamped = true, line_has_stamp = false;
  while (const LogLine* const line = lines.next()) {
    if (line->text.find(kRuntimePrefix) != std::string_view::npos) {
      if (const auto token = token_of(*line, " start "))
        return {false, token, time_line > 0 ? time_line : find_later_run(lines, *token)};
    }
    if (time_line > 0) continue;
    const bool has_time = find_time_prefix(line->with_lookahead) != std::string_view::npos;
    if (line->is_first_part && (is_stamped || has_time || !line->is_last_part)) {
      const std::string_view stamp = time_stamp_of(line->text);
      line_has_stamp = !stamp.empty();
      is_stamped = is_stamped && has_time_of_day(stamp);
    }
    if (has_time) {
      time_line = line->number;
      is_stamped = line_has_stamp;
    }
  }
  return {is_stamped, {}, 0};
}

std::uint64_t ticks_of(const LogLine& line, std::size_t prefix) {
  const std::string_view number = trimmed(line.with_lookahead.substr(prefix + kTimePrefix.size()));
  std::uint64_t ticks = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), ticks);
  if (error != std::errc() || end != number.data() + number.size() || !line.is_last_part)
    fail("line {} is a time line, and \"{}\" is not a count of ticks", line.number, number.substr(0, 40));
  return ticks;
}

// Nothing tells a count that has lost digits from one that has only lost its line end.
void refuse_cut_time_line(const LogLine& line) {
  const std::string_view text = line.text;
  bool is_cut = find_time_prefix(text) != text.npos && text.back() >= '0' && text.back() <= '9';
  for (std::size_t size = kTimePrefix.find('-') + 1; size < kTimePrefix.size(); ++size)
    is_cut = is_cut || text.ends_with(kTimePrefix.substr(0, size));
  if (is_cut) {
    fail(
        "the log ends within the time line {}, so its count may be cut short. If the line is whole, add a "
        "line "
        "end after it.",
        line.number);
  }
}

LogTime split_lines(const LogSource& source, bool is_stamped, double clock_hz, const TextSink& sink) {
  LogLines lines(source);
  LogTime time;
  double ticks = 0;
  std::string output;
  while (const LogLine* const line = lines.next()) {
    const std::string_view text = line->text, stamp = stamp_of_line(*line);
    const std::size_t start = is_stamped ? stamp.size() : 0, prefix = find_time_prefix(line->with_lookahead);
    if (line->with_lookahead.find(kRuntimePrefix) != text.npos)
      fail("line {} is from Accept's runtime, and the log has no start line that can be read", line->number);
    if (line->lacks_line_end) refuse_cut_time_line(*line);

    if (prefix < text.size()) {
      ticks += static_cast<double>(ticks_of(*line, prefix));
      ++time.regions;
      const std::string_view before = text.substr(0, prefix);
      if (!line->is_first_part || (prefix > stamp.size() && !trimmed(before.substr(stamp.size())).empty()))
        output.append(before.substr(start)) += '\n';
    } else if (line->is_first_part && line->is_last_part) {
      // Where every line has a stamp, one that stands alone is an empty line of the program's.
      const bool is_only_stamp =
          text.size() == stamp.size() && (is_stamped ? line->lacks_line_end : has_time_of_day(stamp));
      if (!is_only_stamp && !is_terminal_banner(text.substr(start)))
        output.append(text.substr(start)) += '\n';
    } else {
      output.append(text.substr(start)).append(line->is_last_part ? "\n" : "");
    }
    if (output.size() >= kLogPieceSize) {
      sink(output);
      output.clear();
    }
  }
  sink(output);
  if (time.regions > 0) time.seconds = ticks / clock_hz;
  return time;
}

}  // namespace

LogTime split_log(const LogSource& source, double clock_hz, const TextSink& sink) {
  const LogSurvey survey = survey_log(source);
  if (!survey.token) return split_lines(source, survey.is_stamped, clock_hz, sink);

  const Transcript run = decode_marked_log(source, *survey.token, sink);
  if (survey.other_run_line > 0)
    fail("line {} belongs to another run. Give each run a file of its own.", survey.other_run_line);
  if (run.regions == 0) return {};
  return {static_cast<double>(run.region_ticks) / static_cast<double>(run.ticks_per_second), run.regions};
}

OldLog split_old_log(std::string_view log, double clock_hz) {
  const std::string_view last_line = log.substr(log.find_last_of("\r\n") + 1);
  const std::string_view line_end = find_time_prefix(last_line) == log.npos ? "" : "\n";
  const LogSource source = [&](std::uint64_t offset) {
    return offset < log.size() ? log.substr(offset, kLogPieceSize) : line_end.substr(offset - log.size());
  };
  std::string output;
  const LogTime time = split_lines(source, survey_log(source).is_stamped, clock_hz,
                                   [&](std::string_view text) { output += text; });
  return {time, std::move(output)};
}

}  // namespace Accept
