// A network too large for one work-item's registers. The group shares out each layer's neurons, and keeps its
// rows in local memory from layer to layer, with one line for each neuron.

// A task is four neurons of RUN rows. Long runs reuse each weight, and short ones keep all items busy.
#define FITS(run, QUADS) (run >= TILE_ROWS || QUADS * (TILE_ROWS / run) <= GROUP)
#define RUN_FOR(Q) (FITS(1, Q) ? 1 : FITS(2, Q) ? 2 : FITS(4, Q) ? 4 : FITS(8, Q) ? 8 : 16)

#define FOR_EACH_TASK(...)                                   \
  UNROLL for (int pass = 0; pass < PASSES; ++pass) {         \
    const uint task = pass * GROUP + id, quad = task / RUNS; \
    local float* const run = tile + task % RUNS * RUN;       \
    if (quad < QUADS) __VA_ARGS__                            \
  }

// A layer is one block. Its sums wait in registers until all have read the inputs that they replace.
#define LAYER(in, INS, out, OUTS, BLOCK, FIRST_WEIGHT, ACTIVATION, SHRINK)                  \
  {                                                                                         \
    enum { QUADS = BLOCK / 4, RUN = RUN_FOR(QUADS), RUNS = TILE_ROWS / RUN };               \
    enum { PASSES = (QUADS * RUNS + GROUP - 1) / GROUP };                                   \
    float4 sums[PASSES][RUN];                                                               \
    FOR_EACH_TASK({                                                                         \
      global const float4* const column = weights + FIRST_WEIGHT / 4 + quad;                \
      UNROLL for (int r = 0; r < RUN; ++r) sums[pass][r] = column[0];                       \
      _Pragma("unroll 8") for (int i = 0; i < INS; ++i) {                                   \
        const float4 weight = column[(i + 1) * QUADS];                                      \
        UNROLL for (int r = 0; r < RUN; ++r) sums[pass][r] += run[i * STRIDE + r] * weight; \
      }                                                                                     \
    })                                                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                           \
    FOR_EACH_TASK({                                                                         \
      UNROLL for (int r = 0; r < RUN; ++r) {                                                \
        run[(4 * quad + 0) * STRIDE + r] = ACTIVATION(sums[pass][r].x, SHRINK);             \
        run[(4 * quad + 1) * STRIDE + r] = ACTIVATION(sums[pass][r].y, SHRINK);             \
        run[(4 * quad + 2) * STRIDE + r] = ACTIVATION(sums[pass][r].z, SHRINK);             \
        run[(4 * quad + 3) * STRIDE + r] = ACTIVATION(sums[pass][r].w, SHRINK);             \
      }                                                                                     \
    })                                                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                           \
  }

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void network(global const float* restrict in, global float* restrict out, ulong all_rows,
             global const float4* restrict weights) {
  local float tile[TILE_FLOATS] __attribute__((aligned(16)));
  const ulong first_row = (ulong)get_group_id(0) * TILE_ROWS;
  const uint rows = min(all_rows - first_row, (ulong)TILE_ROWS), id = get_local_id(0);
  in += first_row * INPUTS;
  out += first_row * OUTPUTS;

#pragma unroll 8
  for (uint i = id; i < TILE_ROWS * INPUTS; i += GROUP) {
    tile[i % INPUTS * STRIDE + i / INPUTS] = i < rows * INPUTS ? in[i] : 0.0f;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  LAYERS
  for (uint i = id; i < rows * OUTPUTS; i += GROUP) out[i] = tile[i % OUTPUTS * STRIDE + i / OUTPUTS];
}
