// A product of bytes, shifted, plus another product.
// expect: 110, 132, 156, 182

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const bytes: [*]addrspace(.global) const u8 = @ptrCast(out + 8 + id);
    out[id] = (@as(u32, bytes[0]) * bytes[4] >> 8) + @as(u32, bytes[8]) * bytes[12];
}
