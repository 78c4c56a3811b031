fn f() void {
    ;
}

// error
// command=ast-check
//
// :2:5: error: expected statement, found ';'
