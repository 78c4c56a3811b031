fn f() void {
    nosuspend {
        nosuspend {}
    }
}

// error
// command=ast-check
//
// :3:9: error: redundant nosuspend block
// :2:5: note: other nosuspend block here
