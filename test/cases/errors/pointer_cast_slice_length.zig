export fn fromMany(p: [*]u8) void {
    _ = @as([]u8, @ptrCast(p));
}

export fn fromC(p: [*c]u8) void {
    _ = @as([]u8, @ptrCast(p));
}

export fn fromOpaque(p: *anyopaque) void {
    _ = @as([]u8, @ptrCast(p));
}

export fn itemTooSmall(p: *align(8) u32) void {
    _ = @as([]u64, @ptrCast(p));
}

comptime {
    _ = @as([]align(1) const u16, @ptrCast(@as([]const u8, "abc")));
}

comptime {
    _ = @as([]const u0, @ptrCast(@as([]const u8, "abc")));
}

comptime {
    _ = @as([]const u8, @ptrCast(@as([]const type, &.{u8})));
}

// error
//
// :2:19: error: cannot infer length of slice from many pointer
// :6:19: error: cannot infer length of slice from C pointer
// :10:19: error: cannot infer length of slice of 'u8' from pointer to opaque type 'anyopaque' with unknown size
// :14:20: error: type 'u32' does not divide exactly into destination elements
// :18:35: error: slice length '3' does not divide exactly into destination elements
// :22:25: error: cannot infer length of slice of zero-bit 'u0' from '[]const u8'
// :26:25: error: cannot infer length of comptime-only '[]const u8' from incompatible '[]const type'
