fn f() void {
    1 = 2;
}

// error
// command=ast-check
//
// :2:5: error: invalid left-hand side to assignment
