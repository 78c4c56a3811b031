fn f() void {
    a: for (0..1) |_| {}
}

// error
// command=ast-check
//
// :2:5: error: unused for loop label
