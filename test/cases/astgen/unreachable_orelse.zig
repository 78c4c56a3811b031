fn f() void {
    _ = (return) orelse 1;
}

// error
// command=ast-check
//
// :2:25: error: unreachable code
// :2:9: note: control flow is diverted here
