fn f() void {
    for (a, b) |c| {}
}

// error
// command=ast-check
//
// :2:13: error: for input is not captured
