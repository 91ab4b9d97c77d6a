// Work-groups stride over blocks, as tasklets do, and each leaves one partial sum. The build defines:
//   ELEMENT, TOTAL  the types of a value and of a sum
//   LANE            a type that holds the sum of STEPS values
//   WIDTH, STEPS    the values in one load, and the loads that an item makes in a block
//   GROUP           the items in a group, a power of two
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define BLOCK (GROUP * STEPS * WIDTH)

typedef JOIN(ELEMENT, WIDTH) Elements;
typedef JOIN(LANE, WIDTH) Lanes;

TOTAL sum_block(global const Elements* block) {
  union {
    Lanes all;
    LANE each[WIDTH];
  } sums;
  Lanes running = 0;
#pragma unroll 8
  for (int step = 0; step < STEPS; ++step) {
    running += JOIN(convert_, JOIN(LANE, WIDTH))(block[step * GROUP + get_local_id(0)]);
  }
  sums.all = running;
  TOTAL total = 0;
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) total += sums.each[lane];
  return total;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void sum(global const ELEMENT* restrict values, ulong count, global TOTAL* restrict partials) {
  const ulong blocks = count / BLOCK;
  TOTAL total = 0;
  for (ulong block = get_group_id(0); block < blocks; block += get_num_groups(0)) {
    total += sum_block((global const Elements*)(values + block * BLOCK));
  }
  for (ulong i = blocks * BLOCK + get_global_id(0); i < count; i += get_global_size(0)) total += values[i];

  local TOTAL totals[GROUP];
  const uint id = get_local_id(0);
  totals[id] = total;
  for (uint distance = GROUP / 2; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < distance) totals[id] += totals[id + distance];
  }
  if (id == 0) partials[get_group_id(0)] = totals[0];
}
