fn f() void {
    a: switch (1) {
        else => continue :a,
    }
}

// error
// command=ast-check
//
// :3:17: error: cannot continue switch without operand
