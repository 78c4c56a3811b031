export fn entry() void {
    for (2..1) |_| {}
}

// error
//
// :2:11: error: overflow of integer type 'usize' with value '-1'
