// Columns that say which row this is, such as an index or a time stamp. Scored, they would dilute an error.
#pragma once

#include "metrics/text_values.hpp"

namespace Accept {

// Gives their values another role than kResult. Lines of one form count as one table.
void mark_key_columns(std::vector<TextValue>& values, bool as_words);

}  // namespace Accept
