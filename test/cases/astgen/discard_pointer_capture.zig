fn f() void {
    if (@as(?u8, 1)) |*_| {}
}

// error
// command=ast-check
//
// :2:23: error: pointer modifier invalid on discard
