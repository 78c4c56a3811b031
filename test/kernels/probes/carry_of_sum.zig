// The carry of adding a carry to a wrapped sum.
// expect: 0, 0, 0, 0

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const low = @addWithOverflow(out[8 + id], out[12 + id]);
    const high = @addWithOverflow(~out[20 + id] +% out[40 + id], low[1]);
    out[32 + id] = low[0];
    out[36 + id] = high[0];
    out[id] = high[1];
}
