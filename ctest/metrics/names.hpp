// The metrics by name, for scoring and for training.
#pragma once

#include <string_view>

namespace Accept {

enum class Metric { kMeanRelativeError, kRowRelativeError, kRmse, kImageDifference, kMissRate };

// In any letter case. Fails with the choice if there is none of that name.
Metric metric_named(std::string_view name);
std::string_view name_of(Metric metric);

}  // namespace Accept
