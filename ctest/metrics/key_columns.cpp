#include "metrics/key_columns.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace Accept {
namespace {

// A wider table is a matrix. It can have keys only at its ends.
constexpr std::size_t kWidestTable = 16;

// With fewer rows, a column of results could seem to be in order by chance.
constexpr std::size_t kConvincingRows = 8;

// As 20270102, or a Unix time.
constexpr double kLeastDate = 1e7;

using Rows = std::vector<std::size_t>;  // The index of each one's first value.

std::vector<double> steps_of(const std::vector<double>& column) {
  std::vector<double> steps(column.size() - 1);
  for (std::size_t i = 0; i < steps.size(); ++i) steps[i] = column[i + 1] - column[i];
  return steps;
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// Most, since a title may be among them, or an inner loop may start again.
bool are_mostly_near(const std::vector<double>& values, double usual, double tolerance) {
  const auto is_near = [&](double value) { return std::abs(value - usual) < tolerance * std::abs(usual); };
  return 5 * std::ranges::count_if(values, is_near) >= 3 * std::ssize(values);
}

bool is_in_order(const std::vector<double>& steps) {
  const auto falls = std::ranges::count_if(steps, [](double step) { return step < 0; }),
             rises = std::ranges::count_if(steps, [](double step) { return step > 0; });
  return 10 * std::min(falls, rises) <= std::ssize(steps);
}

bool never_repeats(std::vector<double> column) {
  std::ranges::sort(column);
  return std::ranges::adjacent_find(column) == column.end();
}

struct Column {
  std::vector<double> values;
  bool agrees = true;
  bool is_leading = false;  // It follows only keys, and is not the last.
  bool is_in_matrix = false;
};

Role role_of(const Column& column, bool as_words) {
  const std::vector<double>& values = column.values;
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return Role::kResult;
  const std::vector<double> steps = steps_of(values);
  const double usual = median_of(values);
  const bool is_date =
      usual >= kLeastDate && are_mostly_near(values, usual, 0.1) && (column.is_leading || !steps.empty());
  const bool is_index = steps.size() >= 2 ? are_mostly_near(steps, median_of(steps), 0.01)
                                          : column.is_leading && steps == std::vector{1.0};
  if (is_date || is_index) return Role::kCounter;
  if (steps.empty()) return Role::kResult;

  const bool is_long = values.size() >= kConvincingRows;
  const bool are_whole = std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
  const bool are_labels = as_words || (are_whole && (is_long || never_repeats(values)));
  if (column.agrees && are_labels && !column.is_in_matrix) return Role::kLikelyKey;
  const bool is_convincing = is_long || (column.is_leading && values.size() > kConvincingRows / 2);
  return is_convincing && is_in_order(steps) ? Role::kLikelyKey : Role::kResult;
}

// Returns whether it is a key.
bool mark_column(std::vector<TextValue>& values, const Rows& rows, std::size_t place, Column column,
                 bool as_words) {
  for (const std::size_t first : rows) {
    const TextValue& value = values[first + place];
    column.values.push_back(value.exact);
    column.agrees = column.agrees && value.exact == value.got;
  }
  const Role role = role_of(column, as_words);
  if (role == Role::kResult) return false;
  for (const std::size_t first : rows) values[first + place].role = column.agrees ? Role::kLeftOut : role;
  return true;
}

void mark_table(std::vector<TextValue>& values, const Rows& rows, std::size_t width, bool as_words) {
  const bool is_matrix = width > kWidestTable;
  bool follows_keys = true;
  for (std::size_t place = 0; place < width; ++place) {
    const bool is_last = place + 1 == width;
    if (values[rows[0] + place].role != Role::kResult || (is_matrix && !follows_keys && !is_last)) continue;
    const Column column{.values = {}, .is_leading = follows_keys && !is_last, .is_in_matrix = is_matrix};
    follows_keys = mark_column(values, rows, place, column, as_words) && follows_keys;
  }
}

// Among many rows of one form, a line of another with words in it is a title or a total.
void mark_other_lines(std::vector<TextValue>& values, std::map<std::pair<std::size_t, bool>, Rows>& forms) {
  std::size_t lines = 0;
  for (const auto& [_, rows] : forms) lines += rows.size();
  const auto table = std::ranges::max_element(forms, {}, [](const auto& form) { return form.second.size(); });
  if (5 * table->second.size() < 4 * lines) return;
  std::erase_if(forms, [&](const auto& form) {
    const auto [width, has_words] = form.first;
    if (&form == &*table || !has_words) return false;
    for (const std::size_t first : form.second) {
      for (std::size_t i = first; i < first + width; ++i) values[i].role = Role::kOutsideTable;
    }
    return true;
  });
}

}  // namespace

void mark_key_columns(std::vector<TextValue>& values, bool as_words) {
  std::map<std::pair<std::size_t, bool>, Rows> forms;
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    for (end = first + 1; end < values.size() && !values[end].starts_row;) ++end;
    forms[{end - first, values[first].line_has_words}].push_back(first);
  }
  mark_other_lines(values, forms);
  std::erase_if(forms, [](const auto& form) { return form.first.first == 1; });

  // Rows of different lengths can still begin with an index.
  Rows all;
  for (const auto& [_, rows] : forms) all.insert(all.end(), rows.begin(), rows.end());
  std::ranges::sort(all);
  if (forms.size() > 1 && all.size() >= kConvincingRows)
    mark_column(values, all, 0, {.values = {}, .is_leading = true, .is_in_matrix = true}, as_words);
  for (const auto& [form, rows] : forms) mark_table(values, rows, form.first, as_words);
}

}  // namespace Accept
