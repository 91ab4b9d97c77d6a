#include "metrics/names.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace Accept {
namespace {

const std::vector<std::string> kMetricNames{
#include "../../cmake/metric_names.inc"
};

}  // namespace

Metric metric_named(std::string_view name) {
  const auto found = std::ranges::find(kMetricNames, canonical_name(name));
  if (found == kMetricNames.end()) fail("there is no metric \"{}\". {}", name, suggest(name, kMetricNames));
  return static_cast<Metric>(found - kMetricNames.begin());
}

std::string_view name_of(Metric metric) { return kMetricNames[static_cast<int>(metric)]; }

}  // namespace Accept
