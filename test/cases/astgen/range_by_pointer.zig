fn f() void {
    for (0..1) |*i| _ = i;
}

// error
// command=ast-check
//
// :2:18: error: cannot capture reference to range
