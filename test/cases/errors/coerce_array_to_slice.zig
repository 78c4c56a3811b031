export fn entry() void {
    const a: []const u8 = [_]u8{ 1, 2 };
    _ = a;
}

// error
//
// :2:32: error: array literal requires address-of operator (&) to coerce to slice type '[]const u8'
