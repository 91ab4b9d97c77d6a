#include <stdexcept>

#include "metrics/metrics.hpp"

using namespace Accept;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string first(data, size / 2), second(data + size / 2, size - size / 2);
  const auto may_refuse = [](const auto& parse) {
    try {
      parse();
    } catch (const std::runtime_error&) {
    }
  };
  const std::vector<unsigned> columns(size % 3 == 0, 2);
  for (const char* metric :
       {"mean-relative-error", "row-relative-error", "rmse", "image-difference", "miss-rate"}) {
    may_refuse([&] {
      if (!(measure_error(metric, size % 5 ? "output" : "output.f32", first, second, columns) >= 0))
        __builtin_trap();
    });
  }
  return 0;
}
