// The values of two texts, side by side.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace Accept {

enum class Role : std::uint8_t {
  kResult,
  kCounter,       // In a column that counts rows or time, and yet differs.
  kLikelyKey,     // In one that seems to name the rows, and yet differs.
  kOutsideTable,  // In a title or a total, or on a line that has none of COLUMNS.
  kLeftOut,       // In a key column that agrees, or in one that COLUMNS does not name.
};

// The two numbers are equal only if the texts agree. A word stands as a number of its own.
struct TextValue {
  double exact, got;
  bool starts_row;      // The rows are the precise text's lines.
  bool line_has_words;  // Set where a row starts.
  Role role;
};

// Fails at the first line where anything but a value or white space differs.
std::vector<TextValue> pair_values(const std::string& precise, const std::string& approximate, bool as_words,
                                   const std::vector<unsigned>& columns);

}  // namespace Accept
