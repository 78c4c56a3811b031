fn f() void {
    defer ;
}

// error
// command=ast-check
//
// :2:11: error: expected block or expression, found ';'
