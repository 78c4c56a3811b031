fn f() void {
    while (true) {} else break;
}

// error
// command=ast-check
//
// :2:26: error: break expression outside loop
