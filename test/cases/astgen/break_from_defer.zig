fn f() void {
    while (true) {
        defer break;
    }
}

// error
// command=ast-check
//
// :3:15: error: cannot break out of defer expression
// :3:9: note: defer expression here
