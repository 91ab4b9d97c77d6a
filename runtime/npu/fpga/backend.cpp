// The back end `fpga`: the driver, on the board's FPGA or on the RTL beside the emulator.
#include <accept/npu_backend.h>

#include "fpga/driver.hpp"

namespace Accept::hardware {
namespace {

constinit std::optional<Driver> opened;
Staging staging;

Driver& driver() {
  if (!opened) opened.emplace(platform_bus(), staging);
  return *opened;
}

__attribute__((destructor)) void report_counters() {
  if (opened) opened->counters().report();
}

}  // namespace
}  // namespace Accept::hardware

using Accept::hardware::driver;
using Accept::hardware::prepared;

void accept_npu_backend_prepare(const accept_mlp* mlp) { driver().load(prepared(*mlp)); }

void accept_npu_backend_run(const accept_mlp* mlp, const float* in, float* out, size_t rows) {
  driver().run(prepared(*mlp), in, out, rows);
}
