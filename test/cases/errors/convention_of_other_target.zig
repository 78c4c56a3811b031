comptime {
    _ = fn () callconv(.{ .aarch64_aapcs = .{} }) void;
}

// error
//
// :2:25: error: calling convention 'aarch64_aapcs' is not available on x86_64
