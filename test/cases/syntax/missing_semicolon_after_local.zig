fn f() void {
    const a = 1
}

// error
// command=ast-check
//
// :2:16: error: expected ';' after statement
