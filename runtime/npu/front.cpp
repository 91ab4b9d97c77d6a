// The calls of accept/npu.h, in front of every back end. Compiled once for each mode.
#include <accept/npu.h>
#include <accept/npu_backend.h>
#include <accept/runtime.h>

namespace {

uint64_t rows_run;
size_t attached_count;
const accept_mlp* last_attached;

__attribute__((destructor)) void report_rows() {
  if (rows_run != 0) accept_report_counter("npu_rows", rows_run);
}

}  // namespace

const int accept_npu_mode = ACCEPT_NPU_MODE;

void accept_npu_run(const accept_network* network, const float* in, float* out, size_t rows) {
  const accept_mlp* mlp = network->mlp;
  if (mlp->layer_count == 0) {
    accept_fail("The network %s is not trained yet. Build the target %s-train.", mlp->name, mlp->name);
  }
  if (rows == 0) return;
  __atomic_fetch_add(&rows_run, rows, __ATOMIC_RELAXED);
  accept_npu_backend_run(mlp, in, out, rows);
}

__attribute__((weak)) void accept_npu_backend_prepare(const accept_mlp*) {}

void accept_npu_attach(const accept_mlp* mlp) {
  ++attached_count;
  last_attached = mlp;
  accept_npu_backend_prepare(mlp);
}

size_t accept_npu_attached(const accept_mlp** last) {
  *last = last_attached;
  return attached_count;
}

#if ACCEPT_NPU_MODE != ACCEPT_NPU_RECORD
void accept_npu_record(const accept_network*, const float*, const float*, size_t) {}
#endif
