// The back end `sim`: the hardware's results from its model, and its counters from the cost model.
#include <accept/npu_backend.h>

#include <algorithm>
#include <atomic>

#include "hardware/cost.hpp"
#include "hardware/counters.hpp"
#include "hardware/prepared.hpp"
#include "sim/model.hpp"

namespace Accept::hardware {
namespace {

Counters counters;
std::atomic<const accept_mlp*> loaded;

__attribute__((destructor)) void report_counters() { counters.report(); }

void add(uint64_t& counter, uint64_t amount) { __atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED); }

void count_load(std::span<const uint64_t> words) {
  add(counters.cycles, load_cycles(words.size()));
  add(counters.bytes, words.size_bytes());
}

// Counts the jobs that the driver would send for aligned buffers.
void simulate(const accept_mlp& mlp, const float* in, float* out, size_t rows) {
  const Prepared& network = prepared(mlp);
  const Saturated saturated = run_model(network.network, in, out, rows);
  add(counters.saturated_inputs, saturated.inputs);
  add(counters.saturated_neurons, saturated.neurons);

  const accept_mlp* previous = loaded.exchange(&mlp);
  if (previous == nullptr) count_load(tanh_words());
  if (previous != &mlp) count_load(network.program.words());
  add(counters.bytes, uint64_t{rows} * (mlp.inputs + mlp.outputs) * sizeof(float));
  const size_t job_rows = rows_within(kMaxJobBytes, mlp);
  for (size_t row = 0; row < rows; row += job_rows) {
    add(counters.cycles, run_cycles(mlp, std::min(rows - row, job_rows)));
  }
}

}  // namespace
}  // namespace Accept::hardware

void accept_npu_backend_prepare(const accept_mlp* mlp) { Accept::hardware::prepared(*mlp); }

void accept_npu_backend_run(const accept_mlp* mlp, const float* in, float* out, size_t rows) {
  Accept::hardware::simulate(*mlp, in, out, rows);
}
