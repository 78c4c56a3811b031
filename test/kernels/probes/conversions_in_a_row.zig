// A conversion does not undo the one before it: 2^24 + 1 is rounded, and -0.25 loses its sign.
// expect: 16777216, 16777216, 0, 0

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    if (id < 2) {
        const real: f32 = @floatFromInt(out[32] - 31 + 0x100_0000);
        out[id] = @trunc(real);
    } else {
        const whole: i32 = @trunc(@as(f32, @bitCast(out[32] - 32 + 0xbe80_0000)));
        out[id] = @bitCast(@as(f32, @floatFromInt(whole)));
    }
}
