export fn sum(a: u8) void {
    _ = a + undefined;
}

export fn oneLane(v: *@Vector(2, u8)) void {
    _ = v.* * @Vector(2, u8){ 1, undefined };
}

export fn divisor(a: u8) void {
    _ = a / @as(u8, undefined);
}

export fn shifted() void {
    _ = @as(u8, undefined) << 0;
}

export fn offset(p: [*]u8) void {
    _ = p + undefined;
}

export fn converted() void {
    _ = @as(u8, @intFromFloat(@as(f32, undefined)));
}

export fn comparedType() void {
    _ = @as(type, undefined) == u8;
}

// error
//
// :2:13: error: use of undefined value here causes illegal behavior
// :6:29: error: use of undefined value here causes illegal behavior
// :6:29: note: when computing vector element at index '1'
// :10:13: error: use of undefined value here causes illegal behavior
// :14:9: error: use of undefined value here causes illegal behavior
// :18:13: error: use of undefined value here causes illegal behavior
// :22:31: error: use of undefined value here causes illegal behavior
// :26:9: error: use of undefined value here causes illegal behavior
