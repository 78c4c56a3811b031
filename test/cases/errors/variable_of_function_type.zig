export fn entry() void {
    var x = entry;
    _ = &x;
}

// error
//
// :2:9: error: variable of type 'fn () callconv(.c) void' must be const or comptime
// :2:9: note: use '*const fn () callconv(.c) void' for a function pointer type
