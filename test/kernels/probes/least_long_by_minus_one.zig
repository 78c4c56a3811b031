// The least i32, widened and then divided by a widened -1, is 2^31.
// expect: 0, 0, 0, 0

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const a: i32 = @bitCast(out[8 + id] - 8 - id + 0x8000_0000);
    const b: i32 = @bitCast(out[12 + id] -% 13 -% id);
    out[id] = @truncate(@as(u64, @bitCast(@divTrunc(@as(i64, a), @as(i64, b)))) >> 32);
}
