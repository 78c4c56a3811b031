fn f(u8) void {}

// error
// command=ast-check
//
// :1:6: error: missing parameter name
