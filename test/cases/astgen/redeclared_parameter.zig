fn f(a: u8, a: u8) void {}

// error
// command=ast-check
//
// :1:13: error: redeclaration of function parameter 'a'
// :1:6: note: previous declaration here
