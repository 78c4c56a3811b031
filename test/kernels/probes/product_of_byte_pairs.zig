// A factor whose second byte is 0 may still have a third.
// expect: 10486050, 12386643, 14418312, 16581057

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const bytes: [*]addrspace(.global) const u8 = @ptrCast(out + 8 + id);
    const pair = (out[20 + id] *% 0x01010101) & 0x00ff00ff;
    out[id] = pair * bytes[0] + @as(u32, bytes[4]) * bytes[8] + out[40];
}
