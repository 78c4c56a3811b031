fn f() void {
    while (break) {}
}

// error
// command=ast-check
//
// :2:12: error: break expression outside loop
