comptime {
    _ = fn (anytype) callconv(.c) void;
}

// error
//
// :2:13: error: generic parameters not allowed in function with calling convention 'x86_64_sysv'
