fn sum(_: c_int, ...) callconv(.{ .x86_64_vectorcall = .{} }) void {}

comptime {
    _ = sum;
}

// error
//
// :1:33: error: variadic function does not support 'x86_64_vectorcall' calling convention
