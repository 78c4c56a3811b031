// The lowest bits of eight words are stored as one byte.
// expect: 170

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    if (@workItemId(0) != 0) return;
    const bits: *addrspace(.global) @Vector(8, u1) = @ptrCast(out);
    bits.* = @truncate(@as(@Vector(8, u32), out[8..16].*));
}
