export fn result(p: *u8) usize {
    return @ptrCast(p);
}

export fn operand(number: usize) *u8 {
    return @ptrCast(number);
}

comptime {
    _ = @constCast(1);
}

comptime {
    _ = @intFromPtr(1);
}

comptime {
    _ = @intFromPtr(@as([]const u8, "text"));
}

// error
//
// :2:12: error: expected pointer type, found 'usize'
// :6:21: error: expected pointer type, found 'usize'
// :10:20: error: expected pointer type, found 'comptime_int'
// :14:21: error: expected pointer, found 'comptime_int'
// :18:21: error: expected pointer, found '[]const u8'
