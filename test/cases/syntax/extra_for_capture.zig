fn f() void {
    for (a) |b, c| {}
}

// error
// command=ast-check
//
// :2:17: error: extra capture in for loop
