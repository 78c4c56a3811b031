fn f() void {
    _ = @cVaStart();
}

// error
// command=ast-check
//
// :2:9: error: '@cVaStart' in a non-variadic function
