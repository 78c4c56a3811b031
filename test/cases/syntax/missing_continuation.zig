fn f() void {
    while (a) : () {}
}

// error
// command=ast-check
//
// :2:18: error: expected expression or assignment, found ')'
