// A product of -0 keeps its sign when narrowed to f16.
// expect: 32768, 32768, 32768, 32768

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const zero: f32 = @floatFromInt(out[8 + id] / 64);
    const negative: f32 = @floatFromInt(@as(i32, @bitCast(~out[12 + id])));
    const half: f16 = @floatCast(zero * negative);
    out[id] = @as(u16, @bitCast(half));
}
