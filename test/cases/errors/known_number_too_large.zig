export fn shifted() void {
    _ = 1 << 0x100_0000_0000;
}

export fn squared() void {
    const big = 1 << 40_000_000;
    _ = big * big;
}

export fn reinterpreted() void {
    const bytes: [1 << 30]u8 = @splat(1);
    _ = @as([1 << 28]u32, @bitCast(bytes));
}

export fn widerThanAnyType(a: u8) void {
    _ = @max(a, 1 << 70_000);
}

// error
//
// :2:11: error: comptime-known result of 1099511627778 bits exceeds the limit of 67108864 bits
// :7:13: error: comptime-known result of 80000004 bits exceeds the limit of 67108864 bits
// :12:27: error: comptime-known result of 8589934592 bits exceeds the limit of 67108864 bits
// :16:19: error: operand does not fit any integer type, which has at most 65535 bits
