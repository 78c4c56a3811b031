// 0 - 0 is +0, also as a factor.
// expect: 0, 0, 0, 0

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const zero: f32 = @floatFromInt(out[8 + id] / 64);
    const factor: f32 = @floatFromInt(out[12 + id]);
    out[id] = @bitCast((0 - zero) * factor);
}
