fn f() void {
    g() catch |e| {};
}
fn g() !void {}

// error
// command=ast-check
//
// :2:16: error: unused capture
