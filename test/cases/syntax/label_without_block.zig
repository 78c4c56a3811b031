fn f() void {
    a: if (b) {}
}

// error
// command=ast-check
//
// :2:15: error: expected type expression, found '{'
