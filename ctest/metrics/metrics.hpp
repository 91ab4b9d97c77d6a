// The built-in measures of how far a variant's output is from the precise one. docs/metrics.md has the
// formulas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace Accept {

// 0 only if the outputs say the same. Fails if they differ in anything that the metric cannot score, or hold
// nothing to measure. The file's name says how values are stored: *.f32, *.f64, *.i32 and *.u8 are raw, and
// the rest text or PNM. `columns` count from 1.
double measure_error(std::string_view metric, std::string_view file_name, const std::string& precise,
                     const std::string& approximate, const std::vector<unsigned>& columns = {});

// A percentage, except for RMSE, which is in the output's own unit.
std::string format_error(std::string_view metric, double error);

}  // namespace Accept
