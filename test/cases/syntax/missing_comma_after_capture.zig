fn f() void {
    for (a, b) |c d| {}
}

// error
// command=ast-check
//
// :2:19: error: expected ',' after for capture
