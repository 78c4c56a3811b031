fn f() void {
    const a, const b = .{ 1, 2, 3 };
    _ = a;
    _ = b;
}

// error
// command=ast-check
//
// :2:25: error: expected 2 elements for destructure, found 3
// :2:22: note: result destructured here
