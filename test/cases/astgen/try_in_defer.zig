fn f() void {
    defer try f();
}

// error
// command=ast-check
//
// :2:11: error: 'try' not allowed inside defer expression
// :2:5: note: defer expression here
