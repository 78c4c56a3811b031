//! The operations of a group, and atomics of every width. No result depends on the size of a wave.

const gpu = @import("gpu");

var counters: extern struct { small: [4]u8, medium: u16, signed: i32, float: f32, large: u64 } addrspace(.shared) = undefined;

export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {
    const x = in[gpu.globalId(0)];
    if (gpu.localIndex() == 0) counters = .{ .small = @splat(0), .medium = 0, .signed = 0, .float = 0, .large = 0 };
    gpu.barrier();
    _ = @atomicRmw(u8, &counters.small[x % 4], .Add, @truncate(x), .monotonic);
    _ = @atomicRmw(u16, &counters.medium, .Xor, @truncate(x), .seq_cst);
    _ = @atomicRmw(i32, &counters.signed, .Min, @bitCast(x), .acq_rel);
    _ = @atomicRmw(f32, &counters.float, .Add, @floatFromInt(x % 100), .monotonic);
    _ = @atomicRmw(u64, &counters.large, .Add, x, .monotonic);
    gpu.barrier();
    var result = counters.small[x % 4] +% counters.medium +% @as(u32, @bitCast(counters.signed));
    result +%= @as(u32, @trunc(counters.float)) +% @as(u32, @truncate(counters.large >> 5));

    result +%= gpu.groupScan(.Add, x);
    result ^= @truncate(gpu.groupReduce(.Max, @as(u64, x) * x) >> 17);
    result +%= gpu.shuffleXor(x, 3) +% @intFromBool(gpu.waveAll(x != 0)) +% @intFromBool(gpu.waveAny(x == 0));
    out[gpu.globalId(0)] = result +% gpu.workGroupCount(0) +% gpu.globalSize(0);
}
