fn f() void {
    break :a;
}

// error
// command=ast-check
//
// :2:12: error: label not found: 'a'
