fn f() void {
    a: while (true) {}
}

// error
// command=ast-check
//
// :2:5: error: unused while loop label
