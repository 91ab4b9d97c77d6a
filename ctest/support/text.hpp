#pragma once

#include <regex.h>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace Accept {

std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string_view last_lines(std::string_view text, int count);

const std::string& value_or_empty(const std::map<std::string, std::string>& values, const std::string& key);

// Lower case with hyphens, so that "Zybo Z7", "zybo_z7" and "zybo-z7" are one name.
std::string canonical_name(std::string_view name);

// "Did you mean X?" for a near miss, and otherwise the whole choice.
std::string suggest(std::string_view typed, const std::vector<std::string>& choices);

// One word for a POSIX shell, whatever it holds.
std::string shell_quoted(std::string_view text);

// Safe as an element's text and as a quoted attribute.
std::string html_escaped(std::string_view text);

std::string format_bytes(std::uint64_t bytes);
std::string format_seconds(double seconds);

// Rows of cells in aligned columns. `alignment` has an 'l' or an 'r' for each.
std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

// A POSIX extended regular expression. It is found if it matches within a line or across the whole text.
class Pattern {
 public:
  explicit Pattern(const std::string& expression);
  Pattern(const Pattern&) = delete;
  ~Pattern();

  bool found_in(std::string_view text) const;

 private:
  regex_t by_line_{}, whole_{};
};

}  // namespace Accept
