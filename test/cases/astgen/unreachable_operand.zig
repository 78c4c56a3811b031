fn f() void {
    _ = (return) + 1;
}

// error
// command=ast-check
//
// :2:18: error: unreachable code
// :2:9: note: control flow is diverted here
