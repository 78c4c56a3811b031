fn f() void {
    switch (1) {
        else => |_, _| {},
    }
}

// error
// command=ast-check
//
// :3:21: error: discard of tag capture; omit it instead
