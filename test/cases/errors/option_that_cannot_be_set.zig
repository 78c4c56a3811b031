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
//
// :4:16: error: an option cannot have type '[2]u8'
// :4:16: note: it can be an integer, a float, a bool, an enum, '[]const u8', or an optional of one
// :7:16: error: an option cannot have type '??u8'
// :7:16: note: it can be an integer, a float, a bool, an enum, '[]const u8', or an optional of one
// :10:20: error: an option's name cannot be empty or contain '='
