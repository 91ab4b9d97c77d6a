#include "support/text.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/error.hpp"

namespace Accept {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c != to[j - 1])}));
    }
  }
  return row.back();
}

std::string with_posix_digits(std::string_view expression) {
  std::string posix;
  bool in_brackets = false;
  for (std::size_t i = 0; i < expression.size(); ++i) {
    if (expression.substr(i).starts_with("\\d")) {
      posix += in_brackets ? "0-9" : "[0-9]";
      ++i;
      continue;
    }
    posix += expression[i];
    if (expression[i] == '[' || expression[i] == ']') in_brackets = expression[i] == '[';
    if (expression[i] == '\\' && !in_brackets && ++i < expression.size()) posix += expression[i];
  }
  return posix;
}

std::size_t width_of(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr char kSpace[] = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) joined.append(&part == parts.data() ? "" : separator).append(part);
  return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = 0; (at = text.find(from)) != text.npos; text.remove_prefix(at + from.size())) {
    replaced.append(text.substr(0, at)).append(to);
  }
  return replaced.append(text);
}

std::string_view last_lines(std::string_view text, int count) {
  text = trimmed(text);
  std::size_t start = text.size();
  while (count-- > 0 && start != text.npos) start = start == 0 ? text.npos : text.rfind('\n', start - 1);
  return text.substr(start + 1);
}

const std::string& value_or_empty(const std::map<std::string, std::string>& values, const std::string& key) {
  static const std::string kEmpty;
  const auto found = values.find(key);
  return found == values.end() ? kEmpty : found->second;
}

std::string canonical_name(std::string_view name) {
  std::string canonical(trimmed(name));
  for (char& c : canonical)
    c = c == ' ' || c == '_' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return canonical;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& choices) {
  const auto distance = [name = canonical_name(typed)](const std::string& choice) {
    return edit_distance(name, canonical_name(choice));
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= 2) return fmt::format("Did you mean {}?", *nearest);
  return fmt::format("Choose from: {}.", join(choices, ", "));
}

std::string shell_quoted(std::string_view text) {
  return fmt::format("'{}'", replace_all(text, "'", "'\\''"));
}

std::string html_escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool is_markup = std::string_view("<>&\"'").find(c) != text.npos;
    const bool is_control = static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t';
    html += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, is_control ? ' ' : c);
  }
  return html;
}

std::string format_bytes(std::uint64_t bytes) {
  if (bytes < 1 << 20) return fmt::format("{} bytes", bytes);
  return fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
}

std::string format_seconds(double seconds) {
  if (seconds >= 1) return fmt::format("{:.3f} s", seconds);
  return seconds >= 1e-3 ? fmt::format("{:.3f} ms", seconds * 1e3) : fmt::format("{:.3f} us", seconds * 1e6);
}

std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      table += (alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table;
}

Pattern::Pattern(const std::string& expression) {
  const std::string posix = with_posix_digits(expression);
  if (const int error = regcomp(&by_line_, posix.c_str(), REG_EXTENDED | REG_NOSUB | REG_NEWLINE)) {
    char reason[128];
    regerror(error, &by_line_, reason, sizeof reason);
    fail("\"{}\" is not a regular expression: {}", expression, reason);
  }
  regcomp(&whole_, posix.c_str(), REG_EXTENDED | REG_NOSUB);
}

Pattern::~Pattern() {
  regfree(&by_line_);
  regfree(&whole_);
}

bool Pattern::found_in(std::string_view text) const {
  const std::string terminated(text);
  const auto matches = [&](const regex_t& regex) {
    regmatch_t range{0, static_cast<regoff_t>(text.size())};
    return regexec(&regex, terminated.c_str(), 1, &range, REG_STARTEND) == 0;
  };
  return matches(by_line_) || matches(whole_);
}

}  // namespace Accept
