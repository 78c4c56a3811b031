export fn entry() void {
    _ = @extern(u8, .{ .name = "y1" });
}

// error
//
// :2:17: error: expected (optional) pointer
