fn f() void {
    const a, const b = .{};
    _ = a;
    _ = b;
}

// error
// command=ast-check
//
// :2:25: error: empty initializer cannot be destructured
// :2:22: note: result destructured here
