// Shifts of 128 bits by 0 and by 64 move no bit from one half into the other but those that they should.
// expect: 0, 0, 4294967295, 0

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    if (@workItemId(0) != 0) return;
    const none: u7 = @truncate(out[0]);
    const half: u7 = @truncate(out[32] * 2);
    const ones: u128 = 0xffff_ffff_ffff_ffff;
    out[0] = @truncate(ones << none >> 64 & 1);
    out[1] = @truncate(ones << half >> 63 & 1);
    out[2] = @truncate(ones << half >> 64);
    out[3] = @truncate(ones << 64 >> none >> 63 & 1);
}
