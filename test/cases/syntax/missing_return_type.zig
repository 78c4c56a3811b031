fn f() {}

// error
// command=ast-check
//
// :1:8: error: expected return type expression, found '{'
