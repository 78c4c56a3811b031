fn f() void {
    try return;
}

// error
// command=ast-check
//
// :2:5: error: unreachable code
// :2:9: note: control flow is diverted here
