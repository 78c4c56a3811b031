fn f() void {
    for ("a", 0..) |_, _| {}
}

// error
// command=ast-check
//
// :2:24: error: discard of unbounded counter
