fn f() void {
    errdefer |e| {}
}

// error
// command=ast-check
//
// :2:14: error: expected block or expression, found '|'
