// One test under CTest. Several CTests may work in one build folder: each scores a variant against its own
// run of the benchmark, and ends on its own results.
#pragma once

#include "boards/job.hpp"
#include "results/result.hpp"
#include "runs/description.hpp"

namespace Accept {

struct TestRun {
  Result result;
  std::string console;  // Its end, if it is long.
};

// Leaves the result in the build folder's results/. Our parent is taken to be the CTest.
TestRun run_test(const Description& description, const Listener& listener);

// The results of this CTest, which is about to end.
std::vector<Result> take_test_results(const fs::path& build_folder);

}  // namespace Accept
