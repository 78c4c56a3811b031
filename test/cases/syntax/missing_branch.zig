fn f() void {
    if (a) ;
}

// error
// command=ast-check
//
// :2:12: error: expected block or assignment, found ';'
