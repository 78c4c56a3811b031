// The optimiser splits a variable into its fields; one of them is an f16.
// expect: 10, 10, 10, 10

var state: struct { half: f16, count: u32 } = .{ .half = 3, .count = 7 };

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    if (out[8 + id] == 0) {
        state.half += 1;
        state.count += 1;
    }
    out[id] = @as(u32, @intFromFloat(state.half)) + state.count;
}
