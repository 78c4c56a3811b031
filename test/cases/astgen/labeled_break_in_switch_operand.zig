fn f() void {
    a: switch (if (true) break :a else 1) {
        else => {},
    }
}

// error
// command=ast-check
//
// :2:33: error: label not found: 'a'
