fn f() void {
    f()
    f();
}

// error
// command=ast-check
//
// :2:8: error: expected ';' after statement
