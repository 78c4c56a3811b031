fn f() void {
    while (true) {
        defer continue;
    }
}

// error
// command=ast-check
//
// :3:15: error: cannot continue out of defer expression
// :3:9: note: defer expression here
