fn f() void {
    if (true) f()
}

// error
// command=ast-check
//
// :2:18: error: expected ';' or 'else' after statement
