// LLVM must not make a call of the C library's tanf out of a quotient of an approximate sine and cosine.
// expect: 24, 51, 85, 136, 419, 197, 118, 73

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    @setFloatMode(.optimized);
    const id = @workItemId(0);
    const angle = @as(f32, @floatFromInt(out[33 + id] - 32)) * 0.234375;
    const same = @as(f32, @floatFromInt(out[41 + id] - 40)) * 0.234375;
    out[id] = @intFromFloat(@tan(angle) * 100.0 + 0.5);
    out[4 + id] = @intFromFloat(@cos(same) / @sin(same) * 100.0 + 0.5);
}
