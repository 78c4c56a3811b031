threadlocal fn f() void {}

// error
// command=ast-check
//
// :1:13: error: expected variable declaration, found 'fn'
