fn f(_: u8) callconv(.{ .x86_64_interrupt = .{} }) void {}

comptime {
    _ = &f;
}

// error
//
// :1:6: error: first parameter of function with 'x86_64_interrupt' calling convention must be a pointer type
