#include "metrics/key_columns.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace Accept {
namespace {

// Further right than this, only the last column can be a key, or one that follows nothing but keys.
constexpr std::size_t kLeadingColumns = 4;

// With fewer rows, a column of results could seem to be in order by chance.
constexpr std::size_t kConvincingRows = 8;

// As 20270102, or a Unix time.
constexpr double kLeastDate = 1e7;

std::vector<double> steps_of(const std::vector<double>& column) {
  std::vector<double> steps(column.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = column[i + 1] - column[i];
  return steps;
}

// The other steps may belong to a title, or to an inner loop that starts again.
bool is_evenly_spaced(std::vector<double> steps) {
  const auto middle = steps.begin() + std::ssize(steps) / 2;
  std::ranges::nth_element(steps, middle);
  const auto is_usual = [usual = *middle](double step) {
    return std::abs(step - usual) < 0.01 * std::abs(usual);
  };
  return steps.size() >= 2 && 5 * std::ranges::count_if(steps, is_usual) >= 3 * std::ssize(steps);
}

bool seldom_falls(const std::vector<double>& steps) {
  return 10 * std::ranges::count_if(steps, [](double step) { return step < 0; }) <= std::ssize(steps);
}

bool never_repeats(std::vector<double> column) {
  std::ranges::sort(column);
  return std::ranges::adjacent_find(column) == column.end();
}

Role role_of(const std::vector<double>& column, bool is_leading, bool as_words) {
  if (!std::ranges::all_of(column, [](double value) { return std::isfinite(value); })) return Role::kResult;
  const std::vector<double> steps = steps_of(column);
  const bool in_order = seldom_falls(steps);
  if (is_evenly_spaced(steps) || (is_leading && steps == std::vector{1.0}) ||
      (in_order && column[column.size() / 2] >= kLeastDate)) {
    return Role::kCounter;
  }
  const std::size_t least_rows = !is_leading ? kConvincingRows : as_words ? 2 : 3;
  const bool names_rows = in_order || (as_words && never_repeats(column));
  return names_rows && column.size() >= least_rows ? Role::kLikelyKey : Role::kResult;
}

// `rows` has the index of each row's first value.
void mark_table(std::vector<TextValue>& values, const std::vector<std::size_t>& rows, std::size_t width,
                bool as_words) {
  std::vector<double> column(rows.size());
  bool is_leading = true;
  for (std::size_t place = 0; place < width; ++place) {
    const bool is_last = place + 1 == width;
    if (!is_leading && !is_last && place >= kLeadingColumns) continue;
    bool agrees = true;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const TextValue& value = values[rows[row] + place];
      column[row] = value.exact;
      agrees = agrees && value.exact == value.got;
    }
    const Role role = role_of(column, is_leading && !is_last, as_words);
    is_leading = is_leading && role != Role::kResult;
    if (role == Role::kResult) continue;
    for (const std::size_t first : rows) values[first + place].role = agrees ? Role::kLeftOut : role;
  }
}

}  // namespace

void mark_key_columns(std::vector<TextValue>& values, bool as_words) {
  std::map<std::size_t, std::vector<std::size_t>> tables;
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    for (end = first + 1; end < values.size() && !values[end].starts_row;) ++end;
    if (end - first >= 2) tables[end - first].push_back(first);
  }
  for (const auto& [width, rows] : tables) {
    if (rows.size() >= 2) mark_table(values, rows, width, as_words);
  }
}

}  // namespace Accept
