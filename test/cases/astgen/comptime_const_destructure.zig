fn f() void {
    comptime const a, const b = .{ 1, 2 };
    _ = a;
    _ = b;
}

// error
// command=ast-check
//
// :2:5: error: 'comptime const' is redundant; instead wrap the initialization expression with 'comptime'
