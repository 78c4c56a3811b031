fn f() void {
    _ = @as(u8, return);
}

// error
// command=ast-check
//
// :2:9: error: unreachable code
// :2:17: note: control flow is diverted here
