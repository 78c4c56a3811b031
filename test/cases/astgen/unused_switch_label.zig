fn f() void {
    a: switch (1) {
        else => {},
    }
}

// error
// command=ast-check
//
// :2:5: error: unused switch label
