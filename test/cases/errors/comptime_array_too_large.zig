comptime {
    var bytes: [1 << 33]u8 = undefined;
    bytes[5] = 1;
}

// error
//
// :3:10: error: array of 8589934592 elements is too large to work on at comptime; the limit is 33554432
