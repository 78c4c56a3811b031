fn f(anytype) void {}

// error
// command=ast-check
//
// :1:6: error: missing parameter name
