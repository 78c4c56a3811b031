fn f() void {
    return return;
}

// error
// command=ast-check
//
// :2:5: error: unreachable code
// :2:12: note: control flow is diverted here
