fn f() void {
    defer return;
}

// error
// command=ast-check
//
// :2:11: error: cannot return from defer expression
// :2:5: note: defer expression here
