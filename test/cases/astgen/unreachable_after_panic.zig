fn f() void {
    @panic("a");
    f();
}

// error
// command=ast-check
//
// :3:6: error: unreachable code
// :2:5: note: control flow is diverted here
