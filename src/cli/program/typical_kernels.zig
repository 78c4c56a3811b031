//! What function_order.py has kzig compile: a little of each thing that most kernels have.

const gpu = @import("gpu");

const group_size = 64;
var partial_sums: [group_size]f32 addrspace(.shared) = undefined;

fn weight(x: f32, scale: f32) f32 {
    return if (x < 0) 0 else @sqrt(x) * scale + 1;
}

export fn weighted_sums(values: []const f32, scale: f32, sums: []f32) callconv(.kernel) void {
    const item = @workItemId(0);
    var sum: f32 = 0;
    var index: usize = @workGroupId(0) * @workGroupSize(0) + item;
    while (index < values.len) : (index += group_size * sums.len) sum += weight(values[index], scale);
    partial_sums[item] = sum;
    gpu.barrier();
    if (item != 0) return;
    for (partial_sums[1..]) |other| sum += other;
    sums[@workGroupId(0)] = sum;
}

fn bucketOf(key: u32, bucket_count: u32) u32 {
    var mixed = key *% 0x85ebca6b;
    for (0..key & 3) |_| mixed = (mixed ^ (mixed >> 13)) | (mixed << 2);
    return mixed % bucket_count;
}

export fn count_keys(keys: [*]addrspace(.global) const u32, len: u32, counts: []u32) callconv(.kernel) void {
    const index = @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
    if (index >= len) return;
    _ = @atomicRmw(u32, &counts[bucketOf(keys[index], @intCast(counts.len))], .Add, 1, .monotonic);
}
