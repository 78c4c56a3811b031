fn f() void {
    for (0..) |i| _ = i;
}

// error
// command=ast-check
//
// :2:5: error: unbounded for loop
