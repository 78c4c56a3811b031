fn f(a: u8 b: u8) void {}

// error
// command=ast-check
//
// :1:12: error: expected ',' after parameter
