// The back end `opencl`. ACCEPT_OPENCL_TYPE and ACCEPT_OPENCL_DEVICE choose the device.
#include <accept/npu_backend.h>
#include <accept/runtime.h>

#include <accept/opencl/network.hpp>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace {

using namespace Accept::opencl;

constexpr int kSkipped = 77;

std::string setting(const char* name, const char* otherwise) {
  const char* const value = std::getenv(name);
  return value && *value ? value : otherwise;
}

class Backend {
 public:
  void run(const accept_mlp& mlp, const float* in, float* out, std::size_t rows) {
    const std::lock_guard lock(mutex_);
    const auto found =
        networks_.try_emplace(&mlp, device_, accept_network{mlp.inputs, mlp.outputs, &mlp}).first;
    found->second.run(pipeline_, in, out, rows);
  }

 private:
  Device device_{setting("ACCEPT_OPENCL_TYPE", "any"), setting("ACCEPT_OPENCL_DEVICE", "")};
  Pipeline pipeline_{device_, {.timing = Timing::kOff}};
  std::map<const accept_mlp*, Network> networks_;
  std::mutex mutex_;
};

}  // namespace

void accept_npu_backend_run(const accept_mlp* mlp, const float* in, float* out, size_t rows) {
  try {
    // Never destroyed: a driver may shut down first.
    static auto* const backend = new Backend;
    backend->run(*mlp, in, out, rows);
  } catch (const NoDevice& error) {
    std::printf("%s\n", error.what());
    std::exit(kSkipped);
  } catch (const std::exception& error) {
    accept_fail("%s", error.what());
  }
}

// Drivers finish compiling at the first launch. One row keeps that out of the program's timed regions.
void accept_npu_backend_prepare(const accept_mlp* mlp) {
  std::vector<float> in(mlp->inputs), out(mlp->outputs);
  accept_npu_backend_run(mlp, in.data(), out.data(), 1);
}
