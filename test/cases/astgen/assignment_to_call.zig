fn f() void {
    f() = 2;
}

// error
// command=ast-check
//
// :2:6: error: invalid left-hand side to assignment
