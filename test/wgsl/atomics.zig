//! The atomic operations that WGSL lacks, or has for one sign at a time.

const gpu = @import("gpu");

/// Taken with both signs.
var mixed: [4]u32 addrspace(.shared) = undefined;
var signed: [2]i32 addrspace(.shared) = undefined;
/// The name of a parameter of the helper that its compare-exchange needs.
var index: u32 addrspace(.shared) = undefined;
var total: f32 addrspace(.shared) = undefined;

export fn probe(in: [*]u32, out: [*]u32) callconv(.kernel) void {
    const item = @workItemId(0);
    const x = in[gpu.globalId(0)];
    if (item < mixed.len) mixed[item] = 1 << 30;
    if (item < signed.len) signed[item] = -5;
    if (item == 0) index, total = .{ 0, 0 };
    gpu.barrier();

    const slot: *addrspace(.shared) i32 = @ptrCast(&mixed[item % 2]);
    if (item % 2 == 0) _ = @atomicRmw(i32, slot, .Min, @bitCast(x), .monotonic);
    if (item % 2 == 1) _ = @atomicRmw(i32, slot, .Max, @bitCast(x), .monotonic);
    _ = @atomicRmw(u32, &mixed[2], .Min, x, .monotonic);
    _ = @atomicRmw(u32, &mixed[3], .Max, x, .monotonic);
    _ = @atomicRmw(i32, &signed[item % 2], .Min, @bitCast(x), .acq_rel);
    _ = @atomicRmw(f32, &total, .Add, @floatFromInt(x % 100), .monotonic);
    // A strong exchange fails only if another item has won.
    const has_won = @cmpxchgStrong(u32, &index, 0, 9, .monotonic, .monotonic) == null;
    gpu.barrier();

    if (has_won) _ = @atomicRmw(u32, &index, .Add, 1, .monotonic);
    gpu.barrier();
    const seen = @atomicLoad(u32, &index, .acquire);
    out[gpu.globalId(0)] = mixed[item % 4] +% @as(u32, @bitCast(signed[item / 16])) +% seen +% @as(u32, @intFromFloat(total));
}
