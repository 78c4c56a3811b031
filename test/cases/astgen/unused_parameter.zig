fn f(a: u8) void {}

// error
// command=ast-check
//
// :1:6: error: unused function parameter
