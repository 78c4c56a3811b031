// An index that wraps at eight bits.
// expect: 10, 11, 12, 13

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const sum = (out[8 + id] & 127) + 122;
    const index: i8 = @bitCast(@as(u8, @truncate(sum)));
    out[40 + id] = sum;
    @as([*]addrspace(.global) i8, @ptrCast(out + 48))[id] = index;
    out[id] = (out + 136 + @as(usize, @bitCast(@as(isize, index))))[0];
}
