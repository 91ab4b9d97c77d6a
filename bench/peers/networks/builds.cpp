// The kernel for the published shapes. This is compiled with NEON and without.
#include "builds.hpp"

#include "cpu/kernel.hpp"

namespace {

using namespace Accept::simd;

template <LayerShape... Layers>
void build(const float* weights, const float* in, float* out, size_t rows) {
  Kernel<Layers...>::run(weights, in, out, rows);
}

constexpr LayerShape layer(int inputs, int outputs) { return {inputs, outputs, ACCEPT_SIGMOID}; }

}  // namespace

#ifdef __ARM_NEON
#define BUILDS neon_builds
#else
#define BUILDS scalar_builds
#endif

const NamedBuild BUILDS[] = {{"2-8-2", build<layer(2, 8), layer(8, 2)>},
                             {"9-8-1", build<layer(9, 8), layer(8, 1)>},
                             {"6-20-1", build<layer(6, 20), layer(20, 1)>},
                             {"1-4-4-2", build<layer(1, 4), layer(4, 4), layer(4, 2)>},
                             {"18-32-8-2", build<layer(18, 32), layer(32, 8), layer(8, 2)>},
                             {"64-16-64", build<layer(64, 16), layer(16, 64)>},
                             {"6-8-4-1", build<layer(6, 8), layer(8, 4), layer(4, 1)>}};
