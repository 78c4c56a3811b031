fn f() void {
    if (@as(?u8, 1)) |a| {}
}

// error
// command=ast-check
//
// :2:23: error: unused capture
