fn f() void {
    f() catch |_| {};
}

// error
// command=ast-check
//
// :2:16: error: discard of error capture; omit it instead
