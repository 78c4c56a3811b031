fn f() void {
    _ = 1 + return;
}

// error
// command=ast-check
//
// :2:11: error: unreachable code
// :2:13: note: control flow is diverted here
