// The carry of adding a carry to a wrapped product of 64 bits.
// expect: 0, 0, 0, 0

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const wide: [*]addrspace(.global) const u64 = @ptrCast(@alignCast(out));
    const carry = @addWithOverflow(wide[4 + id], wide[8 + id])[1];
    out[id] = @addWithOverflow(~wide[12 + id] *% wide[16 + id], @as(u64, carry))[1];
}
