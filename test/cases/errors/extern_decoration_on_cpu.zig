export fn entry() void {
    _ = @extern(*u8, .{ .name = "y7", .decoration = .{ .location = 1 } });
}

// error
//
// :2:23: error: an extern's decoration is for SPIR-V targets
