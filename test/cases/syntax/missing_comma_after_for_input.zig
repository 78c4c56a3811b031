fn f() void {
    for (a b) |c, d| {}
}

// error
// command=ast-check
//
// :2:12: error: expected ',' after for operand
