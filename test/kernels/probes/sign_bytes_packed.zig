// The sign bits of a shifted number survive an or.
// expect: 4294967295, 4294967295, 4294967295, 4294967295

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const negative: i32 = @bitCast(out[8 + id] *% 0xfffffff0);
    out[id] = @as(u32, @bitCast(negative >> 24)) | out[12 + id] << 8;
}
