extern fn f() void {}

// error
// command=ast-check
//
// :1:1: error: extern functions have no body
