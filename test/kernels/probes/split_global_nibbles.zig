// The optimiser splits a variable into its fields; one of them has lanes of four bits.
// expect: 16, 16, 16, 16

var state: struct { lanes: @Vector(2, u4), count: u32 } = .{ .lanes = .{ 3, 9 }, .count = 7 };

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    if (out[8 + id] == 0) {
        state.lanes +%= state.lanes;
        state.count += 1;
    }
    out[id] = state.lanes[1] + state.count;
}
