fn f(_: *u8, _: u64, _: u64) callconv(.{ .x86_64_interrupt = .{} }) void {}

comptime {
    _ = &f;
}

// error
//
// :1:22: error: 'x86_64_interrupt' calling convention supports up to 2 parameters, found 3
