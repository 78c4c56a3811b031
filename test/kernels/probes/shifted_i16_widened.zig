// The bits of a shifted i16, widened without sign.
// expect: 65428, 65446, 65464, 65482

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const small: i16 = @bitCast(@as(u16, @truncate(out[8 + id] *% 0x1100)));
    const bits: u16 = @bitCast(small >> 8);
    out[id] = @as(u32, bits) + out[12 + id];
}
