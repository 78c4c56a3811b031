const gpu = @import("gpu");

const Pair = extern struct { tag: u8, weight: u32 };

var total: u32 = 100;

export fn mixed(a: u8, _: u16, pair: Pair, b: f64, c: i16, none: ?*const u32, out: []u32) callconv(.kernel) void {
    const values = [_]u32{ a, pair.tag, pair.weight, @intFromFloat(b), @abs(c), @intFromBool(none == null) };
    for (out, 0..) |*element, index| element.* += values[index];
}

export fn reverse(out: []u32) callconv(.kernel) void {
    const shared = gpu.dynamicShared(u32);
    const item = @workItemId(0);
    shared[item] = item + @atomicLoad(u32, &total, .monotonic);
    gpu.barrier();
    out[item] = shared[shared.len - 1 - item];
    gpu.barrier();
    _ = @atomicRmw(u32, &total, .Add, 1, .monotonic);
}

export fn report(out: []u32) callconv(.kernel) void {
    const index = @workGroupId(0) * @workGroupSize(0) + @workItemId(0);
    if (@workItemId(0) == 0) gpu.print("group {d}\n", .{@workGroupId(0)});
    out[index] = 1;
}
