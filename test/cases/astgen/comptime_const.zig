fn f() void {
    comptime const a = 1;
    _ = a;
}

// error
// command=ast-check
//
// :2:5: error: 'comptime const' is redundant; instead wrap the initialization expression with 'comptime'
