export fn entry() void {
    for (1) |_| {}
}

// error
//
// :2:10: error: type 'comptime_int' is not indexable and not a range
// :2:10: note: for loop operand must be a range, array, slice, tuple, or vector
