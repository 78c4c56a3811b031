// A NaN is neither below nor above a constant, so the constant is chosen.
// expect: 1080033280, 1080033280, 1080033280, 1080033280

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const x: f32 = @bitCast(out[8 + id] | 0x7fc00000);
    const other: f32 = @bitCast(out[12 + id]);
    const chosen: f32 = if (x < 3.5 or x > 3.5) other else 3.5;
    out[id] = @bitCast(chosen);
}
