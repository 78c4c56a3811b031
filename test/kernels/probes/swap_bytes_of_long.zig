// All eight bytes of a number change places.
// expect: 134217729, 167772162, 201326595, 234881028

noinline fn swap(from: *addrspace(.global) const u64, to: *addrspace(.global) u64) void {
    to.* = @byteSwap(from.*);
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const wide: [*]addrspace(.global) u64 = @ptrCast(@alignCast(out));
    out[8 + 2 * id] += (id + 1) << 24;
    swap(&wide[4 + id], &wide[16 + id]);
    out[id] = out[33 + 2 * id];
}
