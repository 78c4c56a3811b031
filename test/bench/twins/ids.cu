// The twin of ids.zig.
#include "prelude.cuh"

constexpr u32 dimensions = 4, per_dimension = 6, record_len = dimensions * per_dimension + 1;

extern "C" __global__ void ids(u32* out) {
  u32 row = global_id(2) * global_size(1) + global_id(1);
  u32 item = row * global_size(0) + global_id(0);
  u32* record = out + item * record_len;

#pragma unroll
  for (u32 d = 0; d < dimensions; d++) {
    u32* at = record + d * per_dimension;
    at[0] = item_id(d);
    at[1] = group_size(d);
    at[2] = group_id(d);
    at[3] = global_id(d);
    at[4] = global_size(d);
    at[5] = group_count(d);
  }
  record[record_len - 1] = local_index();
}
