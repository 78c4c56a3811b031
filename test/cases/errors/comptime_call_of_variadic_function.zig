fn f(_: u8, ...) callconv(.c) void {}

comptime {
    f(1);
}

// error
//
// :4:6: error: comptime call of variadic function
