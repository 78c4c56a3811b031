// Operations that are library calls on a CPU must work, even beside exports that have those routines' names.
// expect: 6, 6, 4, 7, 48, 49, 50, 51

export fn memcpy(x: u32) u32 {
    return x;
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    if (@workItemId(0) != 0) return;
    const wide = @as(u128, out[20]) << 100;
    out[0] = @intCast(wide / (@as(u128, out[3]) << 100));
    const half: f16 = @floatCast(@as(f64, @floatFromInt(out[13])) / 2);
    out[1] = @intFromFloat(half);
    out[2] = @intFromFloat(@as(f32, @floatFromInt(wide >> 98)) / 20);
    out[3] = @intFromFloat(@mulAdd(f64, @floatFromInt(out[9]), 0.5, 2.5));
    @memcpy(out[4..][0..out[4]], out[48..]);
}
