const option = @import("gpu").option;

comptime {
    _ = option([2]u8, "pair", .{ 1, 2 });
}
comptime {
    _ = option(??u8, "nested", null);
}
comptime {
    _ = option(u8, "a=b", 0);
}

// error
