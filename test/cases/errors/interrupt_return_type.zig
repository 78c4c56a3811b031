fn f(_: *u8) callconv(.{ .x86_64_interrupt = .{} }) u8 {
    return 1;
}

comptime {
    _ = &f;
}

// error
//
// :1:53: error: function with calling convention 'x86_64_interrupt' must return 'void' or 'noreturn'
