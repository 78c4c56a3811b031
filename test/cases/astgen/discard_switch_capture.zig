fn f() void {
    switch (1) {
        else => |_| {},
    }
}

// error
// command=ast-check
//
// :3:18: error: discard of capture; omit it instead
