fn f() void {
    break;
}

// error
// command=ast-check
//
// :2:5: error: break expression outside loop
