fn f() void {
    const a = return;
    _ = a;
}

// error
// command=ast-check
//
// :2:5: error: unreachable code
// :2:15: note: control flow is diverted here
