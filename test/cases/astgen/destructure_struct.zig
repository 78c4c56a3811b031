fn f() void {
    const a, const b = .{ .a = 1 };
    _ = a;
    _ = b;
}

// error
// command=ast-check
//
// :2:25: error: struct value cannot be destructured
// :2:22: note: result destructured here
