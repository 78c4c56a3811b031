// A 64-bit product of truncated 24-bit numbers, plus a 64-bit number.
// expect: 3327, 3599, 3871, 4143

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const a: u24 = @truncate(~out[8 + id]);
    const b: u24 = @truncate(out[12 + id] *% 0x01000001);
    const sum = @as(u64, a) * b + (@as(u64, out[16 + id]) << 20);
    out[id] = @truncate(sum >> 16);
    out[32 + id] = @truncate(sum);
}
