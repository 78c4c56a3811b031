inline fn f() callconv(.c) void {}

// error
// command=ast-check
//
// :1:25: error: explicit callconv incompatible with inline keyword
