fn f() void {
    a, = 1;
}

// error
// command=ast-check
//
// :2:8: error: expected expression or var decl, found '='
