// An f64 has a fraction to lose well beyond 2^24.
// expect: 0, 1, 2, 3

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const quarters: f64 = @floatFromInt(out[8 + id] - 8);
    const large = -0x1p30 - quarters / 4;
    out[id] = @trunc((@trunc(large) - large) * 4);
}
