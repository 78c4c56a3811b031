fn f(_: *u8, _: u8) callconv(.{ .x86_64_interrupt = .{} }) void {}

comptime {
    _ = &f;
}

// error
//
// :1:14: error: second parameter of function with 'x86_64_interrupt' calling convention must be a 64-bit integer
