fn f(u: anytype) void {
    switch (u) {
        .a => |v, tag| {},
    }
}

// error
// command=ast-check
//
// :3:19: error: unused switch tag capture
// :3:16: error: unused capture
