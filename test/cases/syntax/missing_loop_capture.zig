fn f() void {
    for (a) {}
}

// error
// command=ast-check
//
// :2:13: error: expected loop payload, found '{'
