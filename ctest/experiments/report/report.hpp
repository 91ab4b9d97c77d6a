// `accept report`: one HTML page that needs no other file, no script and no network.
#pragma once

#include "experiments/report/tables.hpp"

namespace Accept::experiments {

// Links to logs are relative to `folder`, where the page will be.
std::string render_report(const std::vector<Findings>& all, const fs::path& folder);

// An SVG of speed-up against error, for a benchmark and its variants. Empty if no variant has a speed-up.
std::string render_plot(std::span<const Series> series);

// The file as a data: URL that a browser can show. Empty if it is not an image.
std::string image_url(const fs::path& file);

}  // namespace Accept::experiments
